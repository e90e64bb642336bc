SELECT k._key_id, s._print
FROM {{delivered}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
JOIN {{sifted}} u ON u._unchanged = k._key_id
