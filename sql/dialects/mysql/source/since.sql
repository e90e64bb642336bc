{{! The watermark of a TIMESTAMP is in UTC, and the column compares in local time. The first condition
    is for an index. }}
{{#is_recast}}{{column}} >= {{time}} - INTERVAL 1 DAY AND {{>source/recast}}{{/is_recast}}{{^is_recast}}{{column}}{{/is_recast}} >= {{parameter}}
