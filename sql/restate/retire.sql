{{! The inner query leaves out the user's columns: on Trino one named o would hide the alias. }}
-- Retire the stored rows that do not stay as they are.
UPDATE {{versions}} SET _retired = {{load}}
WHERE _retired IS NULL AND _row_id IN (
    SELECT o._row_id
    FROM {{old}} o
    WHERE NOT EXISTS (
        SELECT 1 FROM (SELECT _key_id, _valid_from FROM {{wanted}} WHERE _action <> 'write') w
        WHERE w._key_id = o._key_id AND w._valid_from = o._valid_from))
