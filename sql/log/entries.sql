SELECT load_id, contract, undone_by, undoes, compared_with, last_row_id, suppressed,
       delivered_at, stated_at, earliest_at, latest_at, loaded_at, named_at,
       mode, source, digest, entity, delivery, column_numbers, flags, rules, watermark,
       roles, inferences, parts, has_row_times, ends_with_line_end
FROM varve_meta.loads
WHERE table_name = {{table_name}}
ORDER BY load_id
