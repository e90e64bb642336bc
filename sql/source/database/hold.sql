-- Taking and keeping the snapshot of a source database; see src/source/database/snapshot.c.

-- name: pin
-- The first query of a transaction fixes what it sees.
SELECT 1

-- name: mark
SAVEPOINT varve

-- name: back_to_mark
ROLLBACK TO SAVEPOINT varve

-- name: end
ROLLBACK
