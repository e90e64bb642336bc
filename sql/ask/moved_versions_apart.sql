{{! The rows of moved_versions.sql, in branches that do not overlap. Unlike its OR, each has a filter
    that the scan applies before it reads other columns. }}
(
{{#by_time}}
SELECT * FROM {{versions}} WHERE _valid_from > {{early}}{{#has_late}} AND _valid_from <= {{late}}{{/has_late}}
UNION ALL
SELECT * FROM {{versions}}
WHERE _valid_from <= {{early}} AND _valid_to > {{early}}{{#has_late}} AND _valid_to <= {{late}}{{/has_late}}
{{/by_time}}
{{^by_time}}
SELECT * FROM {{versions}} WHERE _created > {{early}} AND _created <= {{late}}
UNION ALL
SELECT * FROM {{versions}} WHERE _created <= {{early}} AND _closed > {{early}} AND _closed <= {{late}}
UNION ALL
SELECT * FROM {{versions}}
WHERE _created <= {{early}} AND _retired > {{early}} AND _retired <= {{late}}
  AND (_closed IS NULL OR _closed <= {{early}} OR _closed > {{late}})
{{/by_time}}
) AS moved
