-- Refuse an extract that looks cut short.
SELECT 'the delivery ' || CASE WHEN t.row_count = 0 THEN 'has no rows and ' ELSE '' END || 'would remove '
       || CAST(removed AS VARCHAR) || ' of ' || CAST(alive AS VARCHAR)
       || ' keys; if they are really gone, pass max_deletes' AS problem
FROM {{this}} t, (
    SELECT (SELECT COUNT(*) FROM (
               {{>load/absent}}
           ) absent)
{{#marked}}
{{^has_row_times}}
         + (SELECT COUNT(*) FROM (
               {{>load/held}}
           ) v JOIN {{keys}} k ON k._key_id = v._key_id JOIN {{stage}} s ON s.{{match}} = k.{{match}}
           WHERE s._deleted = TRUE)
{{/has_row_times}}
{{/marked}}
           AS removed,
           (SELECT COUNT(*) FROM (
               {{>load/held}}
           ) v) AS alive
) counted
WHERE removed > COALESCE(t.max_deletes, {{!
}}{{#limits_count}}{{limit}}{{/limits_count}}{{!
}}{{#limits_share}}alive * {{limit}} / 100.0{{/limits_share}}{{!
}}{{#limits_by_default}}CASE WHEN alive >= 20 THEN alive / 2.0 WHEN t.row_count = 0 THEN 0 ELSE alive END{{/limits_by_default}})
