-- Versions that only the old model told apart stay apart. Retired rows count, since an undo can
-- bring them back, but only beside a row that was known at the same time.
MERGE INTO {{versions}} v
USING (
    SELECT DISTINCT later._key_id, later._valid_from, later._created
    FROM {{versions}} AS later
    JOIN {{versions}} AS earlier
      ON earlier._key_id = later._key_id
     AND earlier._valid_to = later._valid_from
     AND earlier._hash = later._hash
    WHERE NOT later._pinned
{{#tracks_source}}
      AND earlier._source IS NOT DISTINCT FROM later._source
{{/tracks_source}}
{{#tracks_contract}}
      AND earlier._contract IS NOT DISTINCT FROM later._contract
{{/tracks_contract}}
      AND (later._retired IS NULL OR coalesce(earlier._closed, earlier._created) < later._retired)
      AND (earlier._retired IS NULL OR later._created < earlier._retired)
) e
ON v._key_id = e._key_id AND v._valid_from = e._valid_from AND v._created = e._created
WHEN MATCHED THEN UPDATE SET _pinned = TRUE
