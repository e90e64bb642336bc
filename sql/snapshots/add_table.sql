INSERT INTO varve_meta.snapshot_tables (snapshot_id, table_name, row_count, digest)
VALUES ({{snapshot}}, {{published}}, {{row_count}}, {{digest}})
