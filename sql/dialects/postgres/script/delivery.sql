(SELECT $1 AS delivered_at, $2 AS source, $3 AS max_deletes)
