-- PostgreSQL's indexes, join settings and statistics.
-- dialect: postgres

-- name: index_one_open
-- inputs: index, versions
-- A key has at most one open version.
CREATE UNIQUE INDEX {{index}} ON {{versions}} (_key_id)
WHERE _valid_to IS NULL AND _retired IS NULL

-- name: index_by_key_id
-- inputs: index, versions
CREATE INDEX {{index}} ON {{versions}} (_key_id)

-- name: index_one_id
-- inputs: index, keys
CREATE UNIQUE INDEX {{index}} ON {{keys}} (_key_id)

-- name: index_by_key
-- inputs: index, keys, match, composite, key()
-- Unlike a B-tree, a hash index takes keys of any length. Deliveries are staged with this collation.
CREATE INDEX {{index}} ON {{keys}} USING hash ({{match}}{{!
}}{{#composite}}{{>common/text_by_bytes}}{{/composite}}{{^composite}}{{#key}}{{>common/by_bytes}}{{/key}}{{/composite}})

-- name: drop_index
-- inputs: index
DROP INDEX IF EXISTS varve_store.{{index}}

-- name: rename_index
-- inputs: index, new_name
ALTER INDEX IF EXISTS varve_store.{{index}} RENAME TO {{new_name}}

-- name: joins
-- inputs: many_rows
{{! One low estimate makes a nested loop take hours, and a merge join sorts text by the database's
    collation. A hash join is never much worse than the best. NULL restores a setting. }}
SELECT set_config(setting, {{#many_rows}}'off'{{/many_rows}}{{^many_rows}}NULL{{/many_rows}}, TRUE)
FROM (VALUES ('enable_nestloop'), ('enable_mergejoin')) AS joins (setting)

-- name: analyze
-- inputs: versions, keys, match, ranges, partitions, spared, events
ANALYZE (SKIP_LOCKED)
    {{versions}} (_key_id, _row_id, _valid_from, _valid_to, _hash, _created, _closed, _retired),
    {{keys}} (_key_id, {{match}}), {{ranges}}, {{partitions}}, {{spared}}, {{events}}

-- name: index_catalogue
CREATE INDEX IF NOT EXISTS loads_by_id ON varve_meta.loads (load_id);
CREATE INDEX IF NOT EXISTS loads_by_table ON varve_meta.loads USING hash (table_name);
CREATE INDEX IF NOT EXISTS objects_by_name ON varve_meta.objects (name)
