{{! The table's deliveries that no undo or overwrite has withdrawn. }}
SELECT * FROM varve_meta.loads
WHERE table_name = {{table_name}} AND undone_by IS NULL
  AND load_id IN (SELECT load_id FROM varve_meta.deliveries)
