-- The checks' expressions on PostgreSQL.
-- dialect: postgres

-- name: ordered_hash
{{! There is no max of bytea. }}
encode(_hash, 'hex')

-- name: key_text
-- inputs: key()
{{! concat_ws takes at most 100 arguments. }}
{{#key}}coalesce({{>common/as_text}}, 'NULL'){{^last}} || ', ' || {{/last}}{{/key}}
