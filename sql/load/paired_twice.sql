-- Above 0 if a key that was sifted out is in the delivery more than once: either more rows matched
-- than versions were matched, or a staged row has such a key.
SELECT {{paired_rows}} + (SELECT COUNT(*) FROM {{unmatched}})
     - (SELECT COUNT(*) FROM ({{>load/held}}) held)
     + (SELECT COUNT(*)
        FROM {{stage}} s
        JOIN {{keys}} k ON k.{{match}} = s.{{match}}
        JOIN {{sifted}} p ON p._unchanged = k._key_id)
