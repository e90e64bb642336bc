-- In a printed load. The standard text lists VALUES, among which Trino takes no subquery.
-- dialect: any/script

-- name: append
-- inputs: table_name, mode, stage, earliest_at, latest_at, has_row_times, column_numbers, versions,
--         load, this, counts, wipes
-- Log what was done.
INSERT INTO varve_meta.loads (
    load_id, table_name, mode, delivered_at, stated_at, loaded_at, user_name, source,
    row_count, added, changed, removed, duplicates, rejected, suppressed,
    compared_with, earliest_at, latest_at, has_row_times, ends_with_line_end, column_numbers,
    last_row_id, versions)
SELECT load_id, {{table_name}}, {{mode}}, delivered_at, stated_at, {{>script/now}}, {{>script/user}}, source,
       row_count, added, changed, removed, row_count - (SELECT COUNT(*) FROM {{stage}}), 0, 0,
       load_id - 1, {{earliest_at}}, {{latest_at}}, {{has_row_times}}, FALSE, {{column_numbers}},
       last_row_id + {{#wipes}}row_count{{/wipes}}{{^wipes}}(SELECT COUNT(*) FROM {{versions}} WHERE _created = {{load}}){{/wipes}},
       (SELECT COUNT(*) FROM {{versions}} WHERE _created = {{load}} AND _load = {{load}})
FROM {{this}}, {{counts}}
