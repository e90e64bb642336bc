-- DuckDB's table functions are macros.
-- dialect: duckdb

-- name: make_way
-- inputs: object
DROP TABLE IF EXISTS {{object}}

-- name: create_function
-- inputs: replaces, object, times(time), body
CREATE {{#replaces}}OR REPLACE {{/replaces}}MACRO {{object}}({{#times}}{{time}}{{^last}}, {{/last}}{{/times}}) AS TABLE
{{body}}

-- name: drop_function
-- inputs: object
DROP MACRO TABLE IF EXISTS {{object}}
