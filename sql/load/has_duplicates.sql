SELECT COUNT(*) FROM (
    SELECT 1 AS _twice FROM {{stage}} s
    WHERE _problem IS NULL
    GROUP BY {{>load/same_moment}}
    HAVING COUNT(*) > 1
) repeated
