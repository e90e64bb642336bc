FROM (
{{before}}
) AS o
FULL JOIN (
{{after}}
) AS n ON n._key_id = o._key_id
WHERE o._hash IS DISTINCT FROM n._hash
