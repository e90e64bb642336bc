-- In order of start, any overlap shows between neighbours.
SELECT COUNT(*) OVER () AS _total, s._line, s._next_line, s._next_from{{#key}}, k.{{column}}{{/key}}
FROM {{spans}} s
JOIN {{keys}} k ON k._key_id = s._key_id
WHERE s._next_from < s._to OR s._next_from IS NOT NULL AND s._to IS NULL
ORDER BY s._line
LIMIT {{shown}}
