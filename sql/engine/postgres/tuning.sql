-- PostgreSQL's indexes, replica identities, join settings and statistics.
-- dialect: postgres

-- name: index_one_open
-- inputs: index, versions
-- A key has at most one open version.
CREATE UNIQUE INDEX {{index}} ON {{versions}} (_key_id)
WHERE _valid_to IS NULL AND _retired IS NULL

-- name: index_by_key_id
-- inputs: versions, index
{{>tuning/create_by_key_id}};
ALTER TABLE {{versions}} REPLICA IDENTITY USING INDEX {{index}}

-- name: create_by_key_id
-- inputs: index, versions
-- It finds a key's versions, and for a subscriber the one row that was updated.
CREATE UNIQUE INDEX {{index}} ON {{versions}} (_key_id, _valid_from, _created, _row_id)

-- name: index_by_key_id
-- dialect: postgres/script
{{! An earlier release's index of that name may be there, and is not unique. }}
{{>tuning/create_by_key_id}}

-- name: index_one_id
-- inputs: index, keys
CREATE UNIQUE INDEX {{index}} ON {{keys}} (_key_id);
ALTER TABLE {{keys}} REPLICA IDENTITY USING INDEX {{index}}

-- name: index_by_key
-- inputs: index, keys, match, composite, key()
-- Unlike a B-tree, a hash index takes keys of any length. Deliveries are staged with this collation.
CREATE INDEX {{index}} ON {{keys}} USING hash ({{match}}{{!
}}{{#composite}}{{>common/text_by_bytes}}{{/composite}}{{^composite}}{{#key}}{{>common/by_bytes}}{{/key}}{{/composite}})

-- name: drop_index
-- inputs: index
DROP INDEX IF EXISTS varve_store.{{index}};
-- Until it is back, a table that it identified the rows of may be updated all the same.
DO $$
DECLARE
    bereft REGCLASS;
BEGIN
    FOR bereft IN
        SELECT oid FROM pg_class AS c
        WHERE relnamespace = to_regnamespace('varve_store') AND relreplident = 'i'
          AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisreplident)
          AND pg_has_role(relowner, 'USAGE')
    LOOP
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', bereft);
    END LOOP;
END
$$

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

-- name: index_rounds
CREATE INDEX IF NOT EXISTS loads_of_rounds ON varve_meta.loads (table_name, load_id) WHERE {{>log/is_round}};
CREATE INDEX IF NOT EXISTS loads_but_rounds ON varve_meta.loads (load_id) WHERE NOT {{>log/is_round}}

-- name: identify
-- inputs: is_published
-- PostgreSQL refuses to update a published table that has no replica identity.
DO $$
DECLARE
    lacking RECORD;
BEGIN
    FOR lacking IN
        {{>tuning/unidentified}}
    LOOP
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY %s', lacking.name,
                       {{#is_published}}'FULL'{{/is_published}}{{^is_published}}coalesce('USING INDEX ' || lacking.index, 'FULL'){{/is_published}});
    END LOOP;
END
$$

-- name: unidentified
-- inputs: is_published
{{! Varve's tables that have no replica identity. pg_publication_tables would lock every table. }}
SELECT CAST(c.oid AS REGCLASS) AS name,
       min(quote_ident(x.relname)) FILTER (WHERE i.indisunique AND x.relname LIKE '%\_\_by\_key\_id') AS index
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_index AS i ON i.indrelid = c.oid
LEFT JOIN pg_class AS x ON x.oid = i.indexrelid
WHERE c.relkind = 'r' AND c.relreplident = 'd' AND pg_has_role(c.relowner, 'USAGE')
{{#is_published}}
  AND EXISTS (
    SELECT FROM pg_publication AS p
    WHERE (pubupdate OR pubdelete)
      AND (puballtables
           OR (p.oid, c.oid) IN (SELECT prpubid, prrelid FROM pg_publication_rel)
           OR (p.oid, n.oid) IN (SELECT pnpubid, pnnspid FROM pg_publication_namespace)))
{{/is_published}}
GROUP BY c.oid, n.nspname
HAVING bool_or(i.indisprimary) IS NOT TRUE
   AND (n.nspname IN ('varve_meta', 'varve_store'{{#is_published}}, 'exposed'{{/is_published}}) OR bool_or(x.relname LIKE 'varve\_%\_key'))

-- name: long_current_key
-- inputs: versions, key(column), index_text
{{! An entry of a B-tree holds 2,704 bytes, with the padding of up to 32 columns. }}
SELECT FROM {{versions}}
WHERE _valid_to IS NULL AND _retired IS NULL
  AND {{#key}}coalesce(octet_length(CAST({{column}} AS TEXT)), 0){{^last}} + {{/last}}{{/key}} > 2400
  AND NOT EXISTS (SELECT FROM pg_class JOIN pg_am ON pg_am.oid = relam WHERE relname = {{index_text}} AND amname = 'hash')
LIMIT 1

-- name: long_current_key
-- dialect: postgres/script
{{! A script cannot ask. }}

-- name: loosen_current
-- inputs: schema, table, index, key(name)
ALTER TABLE {{schema}}.{{table}} REPLICA IDENTITY FULL;
DROP INDEX IF EXISTS {{schema}}.{{index}};
CREATE INDEX {{index}} ON {{schema}}.{{table}} USING hash ({{#key}}{{#first}}{{name}}{{/first}}{{/key}})

-- name: identify_current
-- inputs: composite, schema, table, key(name), index
{{! A part of a composite key may be NULL, which no replica identity allows. }}
{{^composite}}
ALTER TABLE {{schema}}.{{table}} {{#key}}ALTER {{name}} SET NOT NULL, {{/key}}REPLICA IDENTITY USING INDEX {{index}}
{{/composite}}

-- name: refill_work_table
-- inputs: table, query
TRUNCATE pg_temp.{{table}};
INSERT INTO pg_temp.{{table}}
{{query}}
;
{{>engine/analyze}}
