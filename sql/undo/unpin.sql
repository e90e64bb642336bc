-- `apply` may have pinned the version after a withdrawn one, to keep the two apart. That pin goes,
-- unless the model of the withdrawn load would tell it from the version before as well.
MERGE INTO {{versions}} v
USING (
    SELECT later._key_id, later._valid_from
    FROM (
        SELECT * FROM {{versions}}
        WHERE _retired IS NULL AND {{>storage/is_pinned_by_model}}
    ) later
    JOIN {{versions}} gone
      ON gone._key_id = later._key_id AND gone._valid_to = later._valid_from
     AND gone._retired IS NULL AND gone._load = {{withdrawn}}
    JOIN {{versions}} earlier
      ON earlier._key_id = gone._key_id AND earlier._valid_to = gone._valid_from
     AND earlier._retired IS NULL
    WHERE TRUE
{{#tracked_then}}
      AND earlier.{{column}} IS NOT DISTINCT FROM later.{{column}}
{{/tracked_then}}
{{#tracked_source}}
      AND earlier._source IS NOT DISTINCT FROM later._source
{{/tracked_source}}
{{#tracked_contract}}
      AND earlier._contract IS NOT DISTINCT FROM later._contract
{{/tracked_contract}}
) u
ON v._key_id = u._key_id AND v._valid_from = u._valid_from AND v._retired IS NULL
WHEN MATCHED THEN UPDATE SET _pinned = FALSE
