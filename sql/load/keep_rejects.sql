INSERT INTO {{rejects}} (_load, _key_id, _source, _line, _reason, _record)
SELECT {{load}}, k._key_id, {{>load/source}}, s._line, s._problem, s._record
FROM {{stage}} s
LEFT JOIN {{keys}} k ON k.{{match}} = s.{{match}}
WHERE s._problem IS NOT NULL
