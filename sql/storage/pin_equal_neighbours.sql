-- Versions that only the old model told apart stay apart. Retired rows count, since an undo can
-- bring them back, but only beside a row that was known at the same time.
UPDATE {{versions}} AS later
SET _pinned = TRUE
WHERE NOT later._pinned
  AND EXISTS (
    SELECT 1
    FROM {{versions}} AS earlier
    WHERE earlier._key_id = later._key_id
      AND earlier._valid_to = later._valid_from
      AND earlier._hash = later._hash
{{#tracks_source}}
      AND earlier._source IS NOT DISTINCT FROM later._source
{{/tracks_source}}
{{#tracks_contract}}
      AND earlier._contract IS NOT DISTINCT FROM later._contract
{{/tracks_contract}}
      AND (later._retired IS NULL OR coalesce(earlier._closed, earlier._created) < later._retired)
      AND (earlier._retired IS NULL OR later._created < earlier._retired)
  )
