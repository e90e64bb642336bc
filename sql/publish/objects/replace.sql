-- Creates, replaces and drops what users read. A dialect with table functions adds those.

-- name: create_view
-- inputs: replaces, object, body
CREATE {{#replaces}}OR REPLACE {{/replaces}}VIEW {{object}} AS
{{body}}

-- name: make_way
{{! Comes before a table is replaced, where create_table needs it. }}

-- name: create_table
-- inputs: object, body
CREATE TABLE {{object}} AS
{{body}}

-- name: rename
-- inputs: is_function, object, new_name
{{! Only where the engine ties objects to what they read. }}
ALTER {{#is_function}}FUNCTION{{/is_function}}{{^is_function}}TABLE IF EXISTS{{/is_function}} {{object}} RENAME TO {{new_name}}

-- name: drop_view
-- inputs: object
DROP VIEW IF EXISTS {{object}}

-- name: drop_table
-- inputs: object
DROP TABLE IF EXISTS {{object}}
