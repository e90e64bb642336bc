-- Contracts on Trino.
-- dialect: trino

-- name: unstable_functions
{{! SHOW FUNCTIONS is no help: it is slow to plan, passes the clock, and fails whatever takes a
    lambda. These are its other nondeterministic functions. }}
VALUES 'rand', 'random', 'shuffle', 'uuid'

-- name: marked
-- inputs: schemas(name), mark
{{! The views that carry the mark. }}
SELECT schema_name, table_name
FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name IN ('pub'{{#schemas}}, {{name}}{{/schemas}})
  AND comment = {{mark}}

-- name: rule
-- inputs: forgives, rule
{{#forgives}}TRY{{/forgives}}({{rule}}
)
