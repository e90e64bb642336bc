-- The log, varve_meta.loads. catalogue/create_loads explains its columns.

-- name: entries
-- inputs: table_name, is_abridged
{{! One table's log; a drop was of an earlier table of that name. read_entry in log.c takes the columns in this order. }}
SELECT load_id, contract, undone_by, undoes, compared_with, last_row_id, suppressed, row_count,
       delivered_at, stated_at, earliest_at, latest_at, loaded_at, named_at,
       mode, source, digest, entity, delivery, column_numbers, flags, rules, watermark,
       roles, inferences, parts, has_row_times, ends_with_line_end
FROM {{^is_abridged}}varve_meta.loads{{/is_abridged}}{{#is_abridged}}({{>log/abridged}}) loads{{/is_abridged}}
WHERE table_name = {{table_name}} AND mode <> 'drop'
ORDER BY load_id

-- name: delivery_modes
{{! As vv_entry_is_delivery. }}
'full', 'delta', 'reload', 'overwrite', 'window', 'append', 'import'

-- name: is_captured
{{! As vv_entry_is_captured: its flags start with VV_CAPTURED_FLAG. }}
flags LIKE 'captured=%'

-- name: is_derived
{{! Its flags are those of vv_derivation_encode. }}
flags LIKE 'derived=%'

-- name: is_round
{{! Whether the entry is just some changes from a database's log, of which there may be millions. }}
COALESCE(has_row_times AND rejected = 0 AND {{>log/is_captured}}, FALSE)

-- name: abridged
-- inputs: table_name
{{! A table's log with only the last of those. }}
SELECT * FROM varve_meta.loads
WHERE load_id IN (
    SELECT load_id FROM varve_meta.loads WHERE table_name = {{table_name}} AND NOT {{>log/is_round}}
    UNION ALL
    SELECT MAX(load_id) FROM varve_meta.loads WHERE table_name = {{table_name}} AND {{>log/is_round}})

-- name: tables_with_undos
SELECT DISTINCT table_name FROM varve_meta.loads WHERE undone_by IS NOT NULL AND NOT {{>log/is_round}}

-- name: next_load
{{! Loads are numbered across the warehouse. }}
SELECT COALESCE(MAX(load_id), 0) + 1 FROM varve_meta.loads

-- name: revisions
-- inputs: table_name
{{! Every definition that the table has had. }}
SELECT applied_at, definition
FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}}
ORDER BY revision

-- name: count_changes
-- inputs: known_at, at, versions, by_value(column)
-- makes: counts
-- Rows that no load since has touched are equal on both sides, and are left out.
WITH touched AS (
    SELECT _key_id, _hash,{{#by_value}} {{column}},{{/by_value}}
           CASE WHEN _created <= {{known_at}}
                 AND (_valid_to IS NULL OR _valid_to > {{at}} OR _closed > {{known_at}}) THEN 1 END AS _held,
           CASE WHEN _retired IS NULL AND (_valid_to IS NULL OR _valid_to > {{at}}) THEN 1 END AS _holds
    FROM {{versions}}
    WHERE _valid_from <= {{at}}
      AND (_retired IS NULL OR _retired > {{known_at}})
      AND (_created > {{known_at}} OR _closed > {{known_at}} OR _retired > {{known_at}})
)
SELECT COUNT(CASE WHEN o._key_id IS NULL THEN 1 END) AS added,
       COUNT(CASE WHEN o._key_id = n._key_id AND {{>ask/differs}} THEN 1 END) AS changed,
       COUNT(CASE WHEN n._key_id IS NULL THEN 1 END) AS removed
FROM (SELECT * FROM touched WHERE _held = 1) o
FULL JOIN (SELECT * FROM touched WHERE _holds = 1) n ON n._key_id = o._key_id

-- name: append
-- inputs: load, table_name, mode, delivered_at, at, now, user, source, digest, entity, delivery,
--         contract, rows, added, changed, removed, duplicates, rejected, suppressed, undoes,
--         known_at, earliest_at, latest_at, has_row_times, ends_with_line_end, column_numbers,
--         flags, rules, watermark, last_row_id, begun, roles, inferences, part_list, named_at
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
