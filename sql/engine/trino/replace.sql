-- Trino replaces a table in one statement.
-- dialect: trino

-- name: create_table
-- inputs: replaces, object, body
CREATE {{#replaces}}OR REPLACE {{/replaces}}TABLE {{object}} AS
{{body}}
