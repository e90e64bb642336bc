-- Rows on their way to another engine. Where the two share no binary form, they pass through the
-- embedded DuckDB.

-- name: typed_cells
-- inputs: columns(is_binary, cell, type, column)
{{! In the embedded engine. }}
SELECT
{{#columns}}
    {{#is_binary}}unhex(cells.{{cell}}){{/is_binary}}{{^is_binary}}CAST(cells.{{cell}} AS {{type}}){{/is_binary}} AS {{column}}{{^last}},{{/last}}
{{/columns}}
FROM cells

-- name: insert
-- inputs: table, columns(column), rows
INSERT INTO {{table}} ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}})
SELECT * FROM {{rows}} AS transferred
