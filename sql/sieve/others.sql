-- The other staged keys that have an id: those that come back, and those that came twice.
SELECT {{match}}, _key_id
FROM {{keys}}
WHERE {{match}} IN (
    SELECT s.{{match}}
    FROM {{stage}} s
    LEFT JOIN {{prior}} v ON v.{{match}} = s.{{match}}
    WHERE v._key_id IS NULL)
