-- The spans without overlap, on the table's grain. Removals are still among them.
WITH trimmed AS (
    SELECT _key_id, _place, _deleted, _from,
           CASE WHEN _to IS NULL OR _next_from < _to THEN _next_from ELSE _to END AS _to
    FROM {{spans}}
)
{{^by_day}}
SELECT * FROM trimmed WHERE _to IS NULL OR _to > _from
{{/by_day}}
{{#by_day}}
SELECT t._key_id, t._place, t._deleted, f._midnight AS _from, e._midnight AS _to
FROM trimmed t
JOIN {{midnights}} f ON f._at = t._from
LEFT JOIN {{midnights}} e ON e._at = t._to
WHERE t._to IS NULL OR e._midnight > f._midnight
{{/by_day}}
