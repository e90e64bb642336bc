FROM (
{{query}}
) AS _whole
{{#searched}}
{{#first}}WHERE{{/first}}{{^first}}   OR{{/first}} strpos(lower({{>common/as_text}}), lower({{search}})) > 0
{{/searched}}
