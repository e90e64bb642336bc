-- Log what was done.
INSERT INTO varve_meta.loads (
    load_id, table_name, mode, delivered_at, stated_at, loaded_at, user_name,
    source, digest, entity, delivery, contract,
    row_count, added, changed, removed, duplicates, rejected, suppressed,
    undoes, compared_with, earliest_at, latest_at, has_row_times, ends_with_line_end,
    column_numbers, flags, rules, watermark, last_row_id,
    versions, roles, inferences, parts, named_at)
VALUES (
    {{load}}, {{table_name}}, {{mode}}, {{delivered_at}}, {{at}}, {{now}}, {{user}},
    {{source}}, {{digest}}, {{entity}}, {{delivery}}, {{contract}},
    {{rows}}, {{added}}, {{changed}}, {{removed}}, {{duplicates}}, {{rejected}}, {{suppressed}},
    {{undoes}}, {{known_at}}, {{earliest_at}}, {{latest_at}}, {{has_row_times}}, {{ends_with_line_end}},
    {{column_numbers}}, {{flags}}, {{rules}}, {{watermark}}, {{last_row_id}},
    {{begun}}, {{roles}}, {{inferences}}, {{part_list}}, {{named_at}})
