-- Following a PostgreSQL source's log: its settings and rights, its publication and its slot. Both of
-- those have the name `slot`. A flag in an answer is 't' or 'f'.
-- dialect: postgres

-- name: server
-- inputs: slot
SELECT current_setting('wal_level'), pg_is_in_recovery(),
       r.rolsuper OR r.rolreplication
           OR EXISTS (SELECT FROM pg_roles g WHERE g.rolname = 'rds_replication' AND pg_has_role(g.oid, 'MEMBER')),
       has_database_privilege(current_database(), 'CREATE'),
       quote_ident(current_user), quote_ident(current_database()), current_setting('max_slot_wal_keep_size'),
       p.oid IS NOT NULL, CASE WHEN NOT pg_has_role(p.pubowner, 'USAGE') THEN CAST(p.pubowner AS regrole) END
FROM pg_roles r
LEFT JOIN pg_publication p ON p.pubname = {{slot}}
WHERE r.rolname = current_user

-- name: end
-- Up to where the log can be read and is written, whether a commit may lie between, and the time.
SELECT pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn(), current_setting('synchronous_commit') = 'off',
       CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint)

-- name: tables
-- inputs: oids, slot
{{! Those tables and the published ones. A change of `shape` means that values may have changed
    without a word in the log: a column's row in the catalog is new after a rewrite, though not
    after VACUUM FULL, and a partition can be truncated or detached. }}
SELECT c.oid, CAST(c.oid AS regclass), r.oid IS NOT NULL,
       CASE WHEN NOT pg_has_role(c.relowner, 'USAGE') THEN CAST(c.relowner AS regrole) END,
       CASE WHEN c.relkind IN ('v', 'm') THEN 'view'
            WHEN c.relpersistence <> 'p' OR leaves.any_unlogged THEN 'unlogged'
            WHEN u.indexrelid IS NULL THEN 'keyless'
            WHEN c.relreplident = 'n' OR leaves.any_unidentified THEN 'unidentified'
            WHEN row_security_active(c.oid) THEN 'secured'
            WHEN r.oid IS NOT NULL AND NOT (p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND p.pubviaroot
                                            AND to_jsonb(r) ->> 'prqual' IS NULL AND to_jsonb(r) ->> 'prattrs' IS NULL)
            THEN 'filtered' END,
       c.relreplident = 'f',
       md5(concat_ws(' ', c.oid, c.relreplident, r.oid, CASE WHEN r.oid IS NOT NULL THEN p.xmin END, leaves.files, (
           SELECT string_agg(concat_ws(':', a.attnum, a.xmin, (
                      SELECT string_agg(e.enumlabel, ',' ORDER BY e.oid) FROM pg_enum e
                      WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype))), ',' ORDER BY a.attnum)
           FROM pg_attribute a
           LEFT JOIN pg_type t ON t.oid = a.atttypid
           WHERE a.attrelid = c.oid AND a.attnum > 0)))
FROM pg_class c
LEFT JOIN pg_publication p ON p.pubname = {{slot}}
LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid
LEFT JOIN LATERAL ({{>replication/unique_index}}) u ON TRUE
LEFT JOIN LATERAL (
    WITH RECURSIVE tree (oid) AS (
        SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid AND c.relkind = 'p'
        UNION ALL
        SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
    SELECT bool_or(l.relpersistence <> 'p' OR l.relkind = 'f') AS any_unlogged,
           bool_or(l.relreplident NOT IN ('d', 'f')) AS any_unidentified,
           string_agg(l.oid || ':' || l.relfilenode, ',' ORDER BY l.oid) AS files
    FROM tree JOIN pg_class l ON l.oid = tree.oid
) leaves ON TRUE
WHERE c.oid = ANY (CAST({{oids}} AS oid[])) OR r.oid IS NOT NULL

-- name: columns
-- inputs: oids
-- Those of the index that tells rows apart, and the generated ones.
SELECT c.oid, a.attname, COALESCE(a.attnum = ANY (u.numbers), FALSE), a.attgenerated <> ''
FROM pg_class c
LEFT JOIN LATERAL ({{>replication/unique_index}}) u ON TRUE
JOIN pg_attribute a ON a.attrelid = c.oid AND NOT a.attisdropped
WHERE c.oid = ANY (CAST({{oids}} AS oid[])) AND (a.attnum = ANY (u.numbers) OR a.attgenerated <> '')

-- name: unique_index
{{! Of the table `c`: one that holds after every single change, and whose columns the log has of an
    old row. A new partition has only its primary key for that. }}
SELECT i.indexrelid, k.numbers
FROM pg_index i
JOIN pg_class x ON x.oid = i.indexrelid
CROSS JOIN LATERAL (SELECT (CAST(i.indkey AS smallint[]))[0:i.indnkeyatts - 1] AS numbers) k
WHERE i.indrelid = c.oid AND i.indisunique AND i.indimmediate AND i.indisvalid AND i.indpred IS NULL
  AND i.indnkeyatts = (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.numbers) AND attnotnull)
  AND CASE WHEN c.relkind = 'p' THEN i.indisprimary AND c.relreplident <> 'i'
           WHEN c.relreplident = 'i' THEN i.indisreplident
           ELSE i.indisprimary OR c.relreplident = 'f' END
ORDER BY i.indisprimary DESC, i.indnkeyatts, x.relname
LIMIT 1

-- name: catalog_stamp
-- It changes with any table's definition.
SELECT concat_ws(' ', count(*), sum(CAST(CAST(version AS text) AS bigint)))
FROM (
    SELECT a.xmin AS version FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
    WHERE a.attnum > 0 AND c.relpersistence <> 't' AND c.relkind IN ('r', 'p')
    UNION ALL
    SELECT xmin FROM pg_class WHERE relpersistence <> 't' AND relkind IN ('r', 'p', 'v', 'm')
    UNION ALL
    SELECT xmin FROM pg_index WHERE indisunique AND (SELECT relpersistence FROM pg_class WHERE oid = indrelid) <> 't'
    UNION ALL
    SELECT xmin FROM pg_enum
) definitions

-- name: publish
-- inputs: creates, publication, has_added, added(), has_dropped, dropped(name)
BEGIN READ WRITE;
{{#creates}}
CREATE PUBLICATION {{publication}} WITH (publish_via_partition_root = true);
{{/creates}}
{{#has_dropped}}
ALTER PUBLICATION {{publication}} DROP TABLE {{#dropped}}ONLY {{name}}{{^last}}, {{/last}}{{/dropped}};
{{/has_dropped}}
{{#has_added}}
ALTER PUBLICATION {{publication}} ADD TABLE {{#added}}{{>source/relation}}{{^last}}, {{/last}}{{/added}};
{{/has_added}}
COMMIT

-- name: unpublish
-- inputs: publication
BEGIN READ WRITE;
DROP PUBLICATION IF EXISTS {{publication}};
COMMIT

-- name: has_publication
-- inputs: slot
SELECT 1 FROM pg_publication WHERE pubname = {{slot}}

-- name: slot
-- inputs: slot
SELECT wal_status = 'lost' OR restart_lsn IS NULL, confirmed_flush_lsn, active_pid,
       pg_size_pretty(COALESCE(pg_current_wal_lsn() - restart_lsn, 0))
FROM pg_replication_slots
WHERE slot_name = {{slot}} AND database = current_database()

-- name: keep_slot
-- inputs: draft, slot
SELECT 1 FROM pg_copy_logical_replication_slot({{draft}}, {{slot}}, FALSE)

-- name: drop_slot
-- inputs: slot
SELECT pg_drop_replication_slot({{slot}})

-- name: free_log
-- inputs: slot
-- A slot lets go of the log only as far as it has read it again since the position was confirmed.
SELECT pg_replication_slot_advance(slot_name, confirmed_flush_lsn)
FROM pg_replication_slots
WHERE slot_name = {{slot}} AND NOT active

-- name: session
{{! From here on for a replication connection. It spells values as source/spelling has them, and is
    silent while a load runs. The keepalives end it if this machine is gone. }}
SET client_encoding = 'UTF8';
SET DateStyle = 'ISO';
SET IntervalStyle = 'postgres';
SET extra_float_digits = 3;
SET bytea_output = 'hex';
SET wal_sender_timeout = 0;
SET tcp_keepalives_idle = 60;
SELECT set_config(name, '0', FALSE)
FROM (VALUES ('idle_in_transaction_session_timeout'), ('idle_session_timeout'), ('transaction_timeout')) AS limits (name)
WHERE current_setting(name, TRUE) IS NOT NULL

-- name: draft_slot
-- inputs: draft
CREATE_REPLICATION_SLOT {{draft}} TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT

-- name: export_slot
-- inputs: exporter
CREATE_REPLICATION_SLOT {{exporter}} TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT

-- name: advance_draft
-- inputs: draft, position
SELECT pg_replication_slot_advance({{draft}}, {{position}})

-- name: drop_temporary
-- inputs: slot
DROP_REPLICATION_SLOT {{slot}}

-- name: start
-- inputs: publication, position, slot
START_REPLICATION SLOT {{publication}} LOGICAL {{position}} (proto_version '1', publication_names {{slot}})
