SELECT DISTINCT _delivered_at
FROM (
    SELECT _delivered_at FROM {{stage}}
{{#has_suppressed}}
    UNION ALL
    SELECT _delivered_at FROM {{suppressed_rows}}
{{/has_suppressed}}
) times
WHERE _delivered_at IS NOT NULL
ORDER BY _delivered_at
