-- dialect: tsql

-- name: nulls_last
{{! NULL is the lowest value here. }}
