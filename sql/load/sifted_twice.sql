-- Above 0 if a key that was sifted out is in the delivery more than once.
SELECT (SELECT COUNT(_unchanged) - COUNT(DISTINCT _unchanged) FROM {{sifted}})
     + (SELECT COUNT(*) FROM {{sifted}}
        WHERE _unchanged IN (SELECT k._key_id FROM {{keys}} k JOIN {{stage}} s ON s.{{match}} = k.{{match}}))
