UPDATE varve_meta.snapshot_tables SET row_count = {{row_count}}, digest = {{digest}}
WHERE snapshot_id = {{snapshot}} AND table_name = {{published}}
