-- The ids that dbt gave the rows of an imported snapshot. styles/dbt_in_pieces reads them.

-- name: create
-- Each row of such a snapshot, by its key and start.
CREATE TABLE varve_meta.imported_ids (
    table_name VARCHAR NOT NULL,
    load_id BIGINT NOT NULL,
    key_id BIGINT NOT NULL,
    valid_from TIMESTAMP(6) NOT NULL,
    scd_id VARCHAR,
    updated_at TIMESTAMP(6),
    empty_kind VARCHAR  -- 'version' or 'removal' if the row ends where it starts
)

-- name: insert
-- inputs: table_name, load, by_day, stage, keys, match, timeline
-- An empty row is kept only for an id that no other has, so that trimmed duplicates join once.
INSERT INTO varve_meta.imported_ids (table_name, load_id, key_id, valid_from, scd_id, updated_at, empty_kind)
SELECT {{table_name}}, {{load}}, _key_id, _start, _scd_id, _delivered, _empty_kind
FROM (
    SELECT k._key_id, s._from{{#by_day}}_day{{/by_day}} AS _start, s._scd_id, s._delivered,
           CASE WHEN t._place IS NOT NULL THEN NULL WHEN s._deleted THEN 'removal' ELSE 'version' END AS _empty_kind,
           ROW_NUMBER() OVER (PARTITION BY k._key_id, s._scd_id ORDER BY t._place NULLS LAST, s._place) AS _rank
    FROM {{stage}} s
    JOIN {{keys}} k ON k.{{match}} = s.{{match}}
    LEFT JOIN {{timeline}} t ON t._place = s._place
) ranked
WHERE _empty_kind IS NULL OR _rank = 1 AND _scd_id IS NOT NULL

-- name: forget_unfounded
-- inputs: table_name, versions
-- Without a version that starts by then, there are no values to show an id with.
DELETE FROM varve_meta.imported_ids
WHERE table_name = {{table_name}}
  AND NOT EXISTS (
    SELECT 1
    FROM (SELECT _key_id, _valid_from FROM {{versions}} WHERE _retired IS DISTINCT FROM _created) v
    WHERE v._key_id = key_id AND v._valid_from <= valid_from)

-- name: forget
-- inputs: table_name
DELETE FROM varve_meta.imported_ids WHERE table_name = {{table_name}}

-- name: erase
-- inputs: table_name
DELETE FROM varve_meta.imported_ids WHERE table_name = {{table_name}} AND key_id IN ({{>erase/key_ids}})

-- name: rekeyed
-- inputs: marks, table_name
-- makes: rekeyed_ids
-- Each id goes with the last version of its old key that starts by then.
SELECT i.table_name, i.load_id, m._key_id AS key_id, i.valid_from, i.scd_id, i.updated_at, i.empty_kind
FROM varve_meta.imported_ids i
JOIN (
    SELECT _key_id, _old_id, _valid_from, LEAD(_valid_from) OVER (PARTITION BY _old_id ORDER BY _valid_from) AS _next_from
    FROM {{marks}}
) m ON m._old_id = i.key_id AND m._valid_from <= i.valid_from
WHERE i.table_name = {{table_name}} AND (m._next_from IS NULL OR i.valid_from < m._next_from)

-- name: insert_rekeyed
-- inputs: rekeyed_ids
INSERT INTO varve_meta.imported_ids (table_name, load_id, key_id, valid_from, scd_id, updated_at, empty_kind)
SELECT * FROM {{rekeyed_ids}}
