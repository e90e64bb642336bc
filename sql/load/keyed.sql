-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       s._problem IS NULL AS _good{{#untracked}}, s.{{column}}{{/untracked}}{{#has_prints}}, s._print{{/has_prints}}
FROM {{stage}} s
{{^is_sieved}}
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
{{/is_sieved}}
{{#is_sieved}}
JOIN (
    SELECT {{match}}, _key_id FROM {{known}} old
    UNION ALL
    SELECT {{match}}, _key_id FROM {{keys}} WHERE _key_id > {{last_key_id}}
) k ON k.{{match}} = s.{{match}}
{{/is_sieved}}
