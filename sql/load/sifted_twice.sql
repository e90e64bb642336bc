-- Above 0 if a key that was sifted out is in the delivery more than once: either more rows matched
-- than versions were matched, or a staged row has such a key.
SELECT (SELECT COUNT(_unchanged) FROM {{sifted}}) + (SELECT COUNT(*) FROM {{unmatched}})
     - (SELECT COUNT(*) FROM ({{>load/held}}) held)
     + (SELECT COUNT(*) FROM {{sifted}}
        WHERE _unchanged IN (SELECT k._key_id FROM {{keys}} k JOIN {{stage}} s ON s.{{match}} = k.{{match}}))
