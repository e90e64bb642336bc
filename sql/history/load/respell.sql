-- A json column that has stored numbers as they were written keeps doing so, since its hashes stay.
-- A row whose value differs only in that spelling from one of its key takes that one's.

-- name: row_time
-- inputs: has_row_times
{{! The time of the staged row s. }}
{{#has_row_times}}LEAST(s._row_time, s._delivered_at){{/has_row_times}}{{^has_row_times}}s._delivered_at{{/has_row_times}}

-- name: spellings
-- inputs: match, column, stage, keys, versions
-- makes: spellings
-- The values that a staged row may come to stand beside, of the keys that have more than one.
SELECT * FROM (
    SELECT x.*, MIN(_text) OVER (PARTITION BY _match) AS _lowest, MAX(_text) OVER (PARTITION BY _match) AS _highest
    FROM (
        SELECT DISTINCT s.{{match}} AS _match, s.{{column}} AS _text,
               CAST(NULL AS TIMESTAMP(6)) AS _valid_from, CAST(NULL AS TIMESTAMP(6)) AS _valid_to
        FROM {{stage}} s
        WHERE s._problem IS NULL AND s.{{column}} IS NOT NULL
        UNION ALL
        SELECT k.{{match}}, v.{{column}}, v._valid_from, v._valid_to
        FROM (SELECT s.{{match}} AS _match, MIN({{>respell/row_time}}) AS _at FROM {{stage}} s GROUP BY s.{{match}}) t
        JOIN {{keys}} k ON k.{{match}} = t._match
        JOIN {{versions}} v ON v._key_id = k._key_id
        WHERE v._retired IS NULL AND (v._valid_to IS NULL OR v._valid_to >= t._at) AND v.{{column}} IS NOT NULL
    ) x
) ranged
WHERE _lowest <> _highest

-- name: texts
-- inputs: spellings
SELECT DISTINCT _text FROM {{spellings}}

-- name: adopt
-- inputs: stage, column, alike, spellings, match
-- The version that holds at the row's time has the say, then one beside it, then the first row.
MERGE INTO {{stage}} staged
USING (
    SELECT _place, _text FROM (
        SELECT s._place, o._text, ROW_NUMBER() OVER (
            PARTITION BY s._place
            ORDER BY CASE WHEN o._valid_from IS NULL THEN 2 WHEN o._valid_to = s._at THEN 1 ELSE 0 END,
                     o._valid_from, o._text) AS _rank
        FROM (SELECT s._place, s.{{match}} AS _match, s.{{column}} AS _text, {{>respell/row_time}} AS _at FROM {{stage}} s) s
        JOIN {{alike}} own ON own._text = s._text
        JOIN (SELECT x.*, a._value FROM {{spellings}} x JOIN {{alike}} a ON a._text = x._text) o
          ON o._match = s._match AND o._value = own._value AND (o._valid_to IS NULL OR o._valid_to >= s._at)
    ) ranked
    WHERE _rank = 1
) chosen
ON chosen._place = staged._place
WHEN MATCHED THEN UPDATE SET {{column}} = chosen._text

-- name: rehash
-- inputs: stage, column, alike
UPDATE {{stage}} SET _hash = {{>hash/row}} WHERE {{column}} IN (SELECT _text FROM {{alike}})
