-- Refuse bad rows, keys in dispute, and a time that the history cannot take.
SELECT 'the stage has a bad row: ' || _problem AS problem FROM {{stage}} WHERE _problem IS NOT NULL
UNION ALL
{{>script/refuse/duplicates}}
UNION ALL
SELECT 'the ' || mode || ' in load ' || CAST(load_id AS VARCHAR) || ' fixed the history up to '
       || CAST(stated_at AS VARCHAR) || ', and the delivery speaks of an earlier time'
FROM (
    {{>script/standing}}
) past
WHERE mode IN ('reload', 'overwrite', 'import') AND stated_at > {{earliest_at}}
{{#is_full}}
UNION ALL
SELECT 'load ' || CAST(load_id AS VARCHAR) || ' is for a later time, and with row times full deliveries must come in order'
FROM (
    {{>script/standing}}
) past
WHERE stated_at > {{at}}{{^has_row_times}} AND has_row_times = TRUE{{/has_row_times}}
{{/is_full}}
{{#by_day}}
UNION ALL
SELECT 'load ' || CAST(load_id AS VARCHAR) || ' is for later that day, and a day keeps its last state'
FROM (
    {{>coverage/standing}}
) past
WHERE stated_at = {{at}} AND delivered_at > {{delivered_at}}
{{/by_day}}
{{^restates}}
UNION ALL
SELECT 'the delivery is not newer than every earlier one, and this procedure takes them only in order'
FROM {{this}} WHERE is_newest = 0
{{/restates}}
