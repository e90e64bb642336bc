-- What a load looks at only to warn of it.

-- name: count_held
-- inputs: held
SELECT COUNT(*) FROM {{held}} held

-- name: is_sampled
-- inputs: stride
{{! One key in `stride`, in runs, so that a scan for them decodes few values. }}
(MOD(_key_id, 16 * {{stride}}) < 16)

-- name: sample_before
-- inputs: before
-- makes: sampled_before
SELECT * FROM {{before}} v WHERE {{>notices/is_sampled}}

-- name: sample_after
-- inputs: sample
-- makes: sampled_after
SELECT * FROM {{sample}} s WHERE {{>notices/is_sampled}}

-- name: changed_sample
-- inputs: tracked(column), sampled_before, sampled_after
-- Which tracked columns differ in each changed row of the sample.
SELECT {{#tracked}}s.{{column}} IS DISTINCT FROM v.{{column}}{{^last}}, {{/last}}{{/tracked}}
FROM {{sampled_before}} v
JOIN {{sampled_after}} s ON s._key_id = v._key_id
WHERE s._change = 'changed'

-- name: differing_rows
-- inputs: columns(column), arrivals, difference
-- makes: after
{{! For count_emptied, beside the versions that hold. The next two are for a restatement. `sample` is
    the same, but may lack the rows that are not sampled. }}
SELECT d._key_id, d._change{{#columns}}, s.{{column}}{{/columns}}
FROM {{arrivals}} s
JOIN {{difference}} d ON d._place = s._place
WHERE d._change NOT IN ('added', 'removed')

-- name: old_rows
-- inputs: old, at
-- makes: before
SELECT * FROM {{old}} o WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})

-- name: restated_rows
-- inputs: wanted, at
-- makes: after
SELECT * FROM {{wanted}} w WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})

-- name: count_emptied
-- inputs: watched(column, is_text), of_sample, sampled_before, before, sampled_after, after
-- For each column, how many of some keys had a value in it and have none now.
SELECT
{{#watched}}
       COUNT(CASE WHEN v.{{column}} IS NOT NULL{{#is_text}} AND v.{{column}} <> ''{{/is_text}}
                   AND (s.{{column}} IS NULL{{#is_text}} OR s.{{column}} = ''{{/is_text}}) THEN 1 END){{^last}},{{/last}}
{{/watched}}
FROM {{#of_sample}}{{sampled_before}}{{/of_sample}}{{^of_sample}}{{before}}{{/of_sample}} v
JOIN {{#of_sample}}{{sampled_after}}{{/of_sample}}{{^of_sample}}{{after}}{{/of_sample}} s ON s._key_id = v._key_id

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
JOIN (SELECT * FROM {{keys}} WHERE _key_id {{>sieve/among}}SELECT _key_id FROM {{absent}} absent{{>sieve/end_among}}) k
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
