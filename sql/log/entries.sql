SELECT load_id, contract, undone_by, undoes, compared_with, last_row_id,
       delivered_at, stated_at, earliest_at, latest_at,
       mode, source, digest, entity, delivery, column_numbers, flags, rules, watermark,
       has_row_times, ends_with_line_end
FROM varve_meta.loads
WHERE table_name = {{table_name}}
ORDER BY load_id
