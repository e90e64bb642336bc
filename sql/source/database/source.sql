-- What is sent to a source database. The folders beside this file hold what one product needs.

-- name: select
-- inputs: columns(column, is_recast), query, watermark(column), has_value
{{! A source's query, narrowed to the watermark, and with the columns recast that the driver would
    spoil. The line break ends a comment at the end of the query. A first load asks for every row,
    but compares the column too, so that it fails if the later ones would. }}
SELECT {{^columns}}*{{/columns}}{{#columns}}{{#is_recast}}{{>source/recast}} AS {{/is_recast}}{{column}}{{^last}}, {{/last}}{{/columns}}
FROM ({{query}}
) varve_source
{{#watermark}}
WHERE {{#has_value}}{{>source/since}}{{/has_value}}{{^has_value}}{{column}} >= {{column}} OR 1 = 1{{/has_value}}
{{/watermark}}

-- name: no_rows
-- inputs: query
SELECT * FROM ({{query}}
) varve_shape
WHERE 1 = 0

-- name: since
-- inputs: column, is_strict, parameter
{{column}} >{{^is_strict}}={{/is_strict}} {{parameter}}

-- name: relation
-- inputs: has_schema, schema, table
{{#has_schema}}{{schema}}.{{/has_schema}}{{table}}

-- name: rows_with_json
-- inputs: listed(column, is_converted)
{{! As all_rows, with some of PostgreSQL's arrays as JSON. }}
SELECT {{#listed}}{{#is_converted}}to_json({{column}}) AS {{/is_converted}}{{column}}{{^last}}, {{/last}}{{/listed}}
FROM {{>source/relation}}

-- name: all_rows
-- inputs: invisible(column)
SELECT *{{#invisible}}, {{column}}{{/invisible}} FROM {{>source/relation}}
