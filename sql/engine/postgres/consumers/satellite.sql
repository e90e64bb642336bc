-- T_vault as a table on PostgreSQL.
-- dialect: postgres

-- name: identify
-- inputs: object
{{! A published table without a replica identity refuses even a DELETE that finds no row. }}
ALTER TABLE {{object}} REPLICA IDENTITY FULL
