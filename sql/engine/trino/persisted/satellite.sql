-- T_vault as a table on Trino, where it is filled after the commit.
-- dialect: trino

-- name: delete_outdated
{{! insert_missing leaves no old rows. }}

-- name: insert_missing
{{>exposed/fill}}
