-- Compares a derived table's result with what it holds at that time, while the query runs. So the
-- rows that only repeat a version are never kept, converted or validated.

-- name: begin
{{! Readies `is_kept`. }}

-- name: rows
-- inputs: results(name, given, column, is_as_given, type), query, key(column)
-- makes: result_rows
-- Of a row that repeats the version that holds, keep just the key's id.
SELECT v._key_id AS _matched{{#results}}, CASE WHEN v._key_id IS NULL THEN s.{{given}} END AS {{given}}{{/results}}
FROM (
    SELECT typed.*, {{>hash/row}} AS _hash
    FROM (
        SELECT {{#results}}{{name}} AS {{given}}, {{#is_as_given}}{{name}}{{/is_as_given}}{{^is_as_given}}CAST({{name}} AS {{type}}){{/is_as_given}} AS {{column}}{{^last}}, {{/last}}{{/results}}
        FROM (
{{query}}
        ) AS result
    ) typed
) s
LEFT JOIN (SELECT _key_id, _hash{{#key}}, {{column}}{{/key}} FROM {{>sift/held}}) v
  ON v._hash = s._hash{{#key}} AND v.{{column}} = s.{{column}}{{/key}}
WHERE {{>sift/is_kept}}{{>sift/order}}

-- name: is_kept
{{! An engine that has another way to tell `is_matched` keeps only a key's second match. }}
TRUE

-- name: order
{{! What it takes for one thread alone to write the rows. }}

-- name: is_matched
-- inputs: result_rows
EXISTS (SELECT 1 FROM {{result_rows}} r WHERE r._matched = v._key_id)

-- name: unmatched
-- makes: unrepeated
SELECT _key_id FROM (SELECT _key_id FROM {{>sift/held}}) v
WHERE NOT {{>sift/is_matched}}

-- name: count
-- inputs: result_rows, unrepeated, key(column), given_key(column, given, is_as_given, type)
{{! The rows that were left out, and a number above 0 if the key of one is in the result again. }}
SELECT m._versions, {{>sift/matched_twice}}
     + (SELECT COUNT(*)
        FROM (SELECT _key_id{{#key}}, {{column}}{{/key}} FROM {{>sift/held}}) v
        JOIN {{result_rows}} r
          ON r._matched IS NULL{{#given_key}} AND v.{{column}} = {{#is_as_given}}r.{{given}}{{/is_as_given}}{{^is_as_given}}CAST(r.{{given}} AS {{type}}){{/is_as_given}}{{/given_key}}
        WHERE NOT EXISTS (SELECT 1 FROM {{unrepeated}} u WHERE u._key_id = v._key_id))
FROM (
    SELECT COUNT(_matched) AS _kept,
           (SELECT COUNT(*) FROM {{>sift/held}}) - (SELECT COUNT(*) FROM {{unrepeated}}) AS _versions
    FROM {{result_rows}}
) m

-- name: matched_twice
m._kept - m._versions

-- name: rest
-- inputs: results(given, name), result_rows
SELECT {{#results}}{{given}} AS {{name}}{{^last}}, {{/last}}{{/results}} FROM {{result_rows}} WHERE _matched IS NULL

-- name: relation
-- inputs: unrepeated
(SELECT _key_id FROM {{unrepeated}})

-- name: held
-- inputs: versions, at
{{versions}} WHERE _retired IS NULL AND _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})
