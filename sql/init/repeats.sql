-- 1 if two rows of one file agree in the columns `tried`, compared as their suggested types.
SELECT COUNT(*) FROM (
    SELECT 1 AS found
    FROM {{#whole}}{{stage}}{{/whole}}{{^whole}}{{head}}{{/whole}}
    GROUP BY _part{{#tried}}, CAST({{column}} AS {{type}}){{/tried}}
    HAVING COUNT(*) > 1
    LIMIT 1
) repeated
