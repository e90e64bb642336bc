SELECT {{#candidates}}COUNT(DISTINCT {{column}}) = COUNT(*){{^last}}, {{/last}}{{/candidates}}
FROM (SELECT * FROM {{stage}} s WHERE _place <= 100000) head
