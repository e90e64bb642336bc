SELECT {{#published}}{{name}}{{^last}}, {{/last}}{{/published}}
FROM {{object}}
WHERE snapshot_id = {{snapshot}}
