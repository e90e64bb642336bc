-- A large restatement is worked out for a slice of its keys at a time. Each slice then fits into the
-- embedded engine's memory, which cannot spill all that the whole would take.

-- name: sort_statements
-- inputs: statements
-- makes: all_statements
-- In this order, a slice is read without the others.
SELECT * FROM {{statements}} ORDER BY _key_id

-- name: sort_old
-- inputs: old
-- makes: all_old
SELECT * FROM {{old}} ORDER BY _key_id

-- name: number
-- inputs: count, statements, old
-- makes: slices
SELECT _key_id, (SUM(_rows) OVER (ORDER BY _key_id ROWS UNBOUNDED PRECEDING) - _rows) * {{count}} // SUM(_rows) OVER () AS _slice
FROM (
    SELECT _key_id, COUNT(*) AS _rows
    FROM (SELECT _key_id FROM {{statements}} UNION ALL SELECT _key_id FROM {{old}})
    GROUP BY _key_id
)
ORDER BY _key_id

-- name: part
-- inputs: whole, slices, slice
-- makes: part
SELECT * FROM {{whole}} WHERE _key_id IN (SELECT _key_id FROM {{slices}} WHERE _slice = {{slice}})

-- name: begin_wanted
-- inputs: wanted
-- makes: all_wanted
SELECT * FROM {{wanted}}

-- name: begin_points
-- inputs: points
-- makes: all_points
SELECT * FROM {{points}}

-- name: gather
-- inputs: whole, part
INSERT INTO {{whole}} SELECT * FROM {{part}}
