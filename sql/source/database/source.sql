-- What is sent to a source database. The folders beside this file hold what one product needs.

-- name: select
-- inputs: columns(column, is_recast), query, watermark()
{{! A source's query, narrowed to the watermark, and with the columns recast that the driver would
    spoil. The line break ends a comment at the end of the query. }}
SELECT {{^columns}}*{{/columns}}{{#columns}}{{#is_recast}}{{>source/recast}} AS {{/is_recast}}{{column}}{{^last}}, {{/last}}{{/columns}}
FROM ({{query}}
) varve_source
{{#watermark}}
WHERE {{>source/since}}
{{/watermark}}

-- name: since
-- inputs: column, parameter
{{column}} >= {{parameter}}
