-- What a load looks at only to warn of it.

-- name: count_held
-- inputs: held
SELECT COUNT(*) FROM {{held}} held

-- name: sample
-- inputs: difference, stride
-- makes: sample
-- Some changed rows, spread over the delivery.
SELECT _key_id, _place
FROM (
    SELECT _key_id, _place, ROW_NUMBER() OVER (ORDER BY _place) - 1 AS _rank
    FROM {{difference}}
    WHERE _change = 'changed'
) ranked
WHERE MOD(_rank, {{stride}}) = 0

-- name: changed_sample
-- inputs: tracked(column), held, stage, sample
-- Which tracked columns differ in each row of the sample.
SELECT {{#tracked}}s.{{column}} IS DISTINCT FROM v.{{column}}{{^last}}, {{/last}}{{/tracked}}
FROM {{held}} v
JOIN (
    SELECT d._key_id{{#tracked}}, s.{{column}}{{/tracked}}
    FROM {{stage}} s
    JOIN {{sample}} d ON d._place = s._place
) s ON s._key_id = v._key_id

-- name: differing_rows
-- inputs: columns(column), stage, difference
-- makes: after
{{! For count_emptied, beside the versions that hold. The next two are for a restatement. }}
SELECT d._key_id{{#columns}}, s.{{column}}{{/columns}}
FROM {{stage}} s
JOIN {{difference}} d ON d._place = s._place
WHERE d._change NOT IN ('added', 'removed')

-- name: old_rows
-- inputs: old, at
-- makes: before
SELECT * FROM {{old}} WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})

-- name: restated_rows
-- inputs: wanted, at
-- makes: after
SELECT * FROM {{wanted}} WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})

-- name: count_emptied
-- inputs: watched(column, is_text), before, after, stride
-- For each column, how many of some keys had a value in it and have none now.
SELECT
{{#watched}}
       COUNT(CASE WHEN v.{{column}} IS NOT NULL{{#is_text}} AND v.{{column}} <> ''{{/is_text}}
                   AND (s.{{column}} IS NULL{{#is_text}} OR s.{{column}} = ''{{/is_text}}) THEN 1 END){{^last}},{{/last}}
{{/watched}}
FROM {{before}} v
JOIN (SELECT * FROM {{after}} s WHERE MOD(_key_id, {{stride}}) = 0) s ON s._key_id = v._key_id

-- name: key_candidates
-- inputs: candidates(column), stage
SELECT {{#candidates}}COUNT(DISTINCT {{column}}) = COUNT(*){{^last}}, {{/last}}{{/candidates}}
FROM (SELECT * FROM {{stage}} s WHERE _place <= 100000) head

-- name: may_have_zeros
{{! 0 if an engine can tell at a glance that no key starts with a zero. }}
SELECT 1

-- name: unpadded_keys
-- inputs: key(is_text, column), stage, keys, absent, keyed, prior
-- The first row whose key was not alive, and is an absent one but for leading zeros, with each text of both keys.
SELECT s._part, s._line, COUNT(*) OVER (){{#key}}{{#is_text}}, s.{{column}}, k.{{column}}{{/is_text}}{{/key}}
FROM {{stage}} s
JOIN (SELECT * FROM {{keys}} WHERE _key_id IN (SELECT _key_id FROM {{absent}} absent)) k
  ON s._problem IS NULL AND NOT s._deleted
{{#key}}
{{#is_text}}
 AND COALESCE(LTRIM(s.{{column}}, '0'), '0') = COALESCE(LTRIM(k.{{column}}, '0'), '0')
{{/is_text}}
{{^is_text}}
 AND s.{{column}} = k.{{column}}
{{/is_text}}
{{/key}}
WHERE s._place IN (
    SELECT n._place
    FROM {{keyed}} n
    LEFT JOIN (SELECT _key_id FROM {{prior}} p) v ON v._key_id = n._key_id
    WHERE v._key_id IS NULL)
ORDER BY s._place
LIMIT 1
