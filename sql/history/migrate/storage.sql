-- A table's tables in varve_store: making them, and altering them for a new definition. They are
-- part of the stored format.

-- name: create_versions
-- inputs: versions, columns(column), abandoned(column, type), binary_type, text_type
-- Every version, on two time axes: when it held (_valid_from, _valid_to), and which loads made it
-- known (_created), gave it its end (_closed) and replaced it by another row (_retired).
CREATE TABLE {{versions}} (
{{#columns}}
    {{column}} {{>storage/column_type}},
{{/columns}}
{{#abandoned}}
    {{column}} {{type}},  -- of a former column
{{/abandoned}}
    _key_id BIGINT NOT NULL,
    _row_id BIGINT NOT NULL,
    _version BIGINT NOT NULL,
    _valid_from TIMESTAMP(6) NOT NULL,
    _valid_to TIMESTAMP(6){{>storage/mostly_null}},
    _hash {{binary_type}} NOT NULL{{>storage/incompressible}},
    _load BIGINT NOT NULL,       -- from here to _delivered_at: the delivery that began the version
    _source {{text_type}},
    _contract BIGINT,
    _line BIGINT,
    _place BIGINT,
    _delivered_at TIMESTAMP(6),
    _refreshed_at TIMESTAMP(6),  -- the delivery that last changed an `overwrite` column
    _pinned BOOLEAN NOT NULL,    -- stays a version of its own beside an equal one
    _created BIGINT NOT NULL,
    _closed BIGINT{{>storage/mostly_null}},              -- NULL where the row was created with its end
    _retired BIGINT
)

-- name: create_keys
-- inputs: keys, key(column), composite, stores_key_hash, binary_type
-- Every key ever seen, with the id that it keeps for good. Of an erased one only the id is left.
CREATE TABLE {{keys}} (
{{#key}}
    {{column}} {{>storage/column_type}},
{{/key}}
{{#composite}}
    _key {{>storage/key_text_type}},  -- the key's encoding, so that NULL parts match in a plain join
{{/composite}}
{{#stores_key_hash}}
    _key_hash {{binary_type}},
{{/stores_key_hash}}
    _key_id BIGINT NOT NULL
)

-- name: column_type
-- inputs: type
{{! This and the next are for a dialect that must bound a key to index it. }}
{{type}}

-- name: key_text_type
-- inputs: text_type
{{text_type}}

-- name: create_ranges
-- inputs: ranges
-- The runs of key ids that each delta spoke for. No run crosses a bucket of 4096 ids, so that a key
-- finds its runs by a join on equality.
CREATE TABLE {{ranges}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _bucket BIGINT NOT NULL,
    _first_id BIGINT NOT NULL,
    _last_id BIGINT NOT NULL
)

-- name: create_partitions
-- inputs: partitions, text_type
-- The partitions that each full delivery spoke for, by the encoding of their values.
CREATE TABLE {{partitions}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _partition {{text_type}}
)

-- name: create_spared
-- inputs: spared
-- The keys of rejected rows, about which their delivery says nothing.
CREATE TABLE {{spared}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _key_id BIGINT NOT NULL
)

-- name: create_events
-- inputs: events
-- Every statement that has a time of its own, whether or not it began a version.
CREATE TABLE {{events}} (
    _load BIGINT NOT NULL,
    _key_id BIGINT NOT NULL,
    _at TIMESTAMP(6) NOT NULL,
    _sequence DECIMAL(38,9)
)

-- name: create_rejects
-- inputs: rejects, text_type
-- The rows that loads put aside.
CREATE TABLE {{rejects}} (
    _load BIGINT NOT NULL,
    _key_id BIGINT,
    _source {{text_type}},
    _line BIGINT,
    _reason {{text_type}},
    _record {{text_type}}
)

-- name: only_marks
{{! Follows the target of a statement that only inserts rows as _created by the running load, or sets
    _closed, with the end, or _retired to it. Trino runs such a one in place. }}

-- name: drop
-- inputs: target
DROP TABLE {{target}}

-- name: rename
-- inputs: target, new_name
ALTER TABLE {{target}} RENAME TO {{new_name}}

-- name: add_column
-- inputs: versions, column, type
ALTER TABLE {{versions}} ADD COLUMN {{column}} {{type}}

-- name: add_key_column
-- inputs: keys, column, type
{{! A former key column leaves its storage behind, empty. }}
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS {{column}} {{type}}

-- name: add_key_encoding
-- inputs: keys, text_type
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS _key {{text_type}}

-- name: blank_lost_keys
-- inputs: keys, key(column), composite, leaving(column, has_successor, successor)
-- Only withdrawn rows had a key that the new key columns cannot hold. As after an erasure, its id
-- stays taken.
UPDATE {{keys}}
SET {{#key}}{{column}} = NULL{{^last}}, {{/last}}{{/key}}{{#composite}}, _key = NULL{{/composite}}
WHERE FALSE
{{#leaving}}
   OR {{column}} IS NOT NULL{{#has_successor}} AND {{successor}} IS NULL{{/has_successor}}
{{/leaving}}

-- name: empty_key_columns
-- inputs: keys, leaving(column)
{{! Columns that have left the key keep their storage, without values. }}
UPDATE {{keys}} SET {{#leaving}}{{column}} = NULL{{^last}}, {{/last}}{{/leaving}}

-- name: encode_keys
-- inputs: keys, stores_key_hash
{{! For a key that is matched by its encoding. }}
UPDATE {{keys}}
SET _key = NULLIF({{>hash/key}}, ''){{#stores_key_hash}}, _key_hash = {{>hash/key_hash}}{{/stores_key_hash}}

-- name: rehash_keys
-- inputs: keys
{{! For any other key whose hash is stored. }}
UPDATE {{keys}}
SET _key_hash = {{>hash/key_hash}}

-- name: rehash_versions
-- inputs: versions, has_former
UPDATE {{versions}}
SET _hash = {{>hash/row}}
{{#has_former}}
WHERE NOT {{>storage/is_frozen}}
{{/has_former}}

-- name: unpin
-- inputs: versions
-- The pins of earlier models go. Those that are still needed are put back.
UPDATE {{versions}} SET _pinned = FALSE
WHERE {{>storage/is_pinned_by_model}}

-- name: pin_equal_neighbours
-- inputs: versions, tracks_source, tracks_contract
-- Versions that only the old model told apart stay apart. Retired rows count, since an undo can
-- bring them back, but only beside a row that was known at the same time.
MERGE INTO {{versions}} v
USING (
    SELECT DISTINCT later._key_id, later._valid_from, later._created
    FROM {{versions}} AS later
    JOIN {{versions}} AS earlier
      ON earlier._key_id = later._key_id
     AND earlier._valid_to = later._valid_from
     AND earlier._hash = later._hash
    WHERE NOT later._pinned
{{#tracks_source}}
      AND earlier._source IS NOT DISTINCT FROM later._source
{{/tracks_source}}
{{#tracks_contract}}
      AND earlier._contract IS NOT DISTINCT FROM later._contract
{{/tracks_contract}}
      AND (later._retired IS NULL OR coalesce(earlier._closed, earlier._created) < later._retired)
      AND (earlier._retired IS NULL OR later._created < earlier._retired)
) e
ON v._key_id = e._key_id AND v._valid_from = e._valid_from AND v._created = e._created
WHEN MATCHED THEN UPDATE SET _pinned = TRUE

-- name: mostly_null
{{! Follows a column that each load rewrites, where an engine can be spared the choice of compression. }}

-- name: incompressible
{{! Follows a column whose values no compression can shrink, where an engine can be told so. }}

-- name: is_frozen
-- inputs: former(until, column, has_successor, successor)
{{! A withdrawn row with a value that the table's columns no longer hold. It keeps its hash. }}
(_retired IS NOT NULL AND (FALSE
{{#former}}
    OR _retired <= {{until}} AND {{column}} IS NOT NULL{{#has_successor}} AND {{successor}} IS NULL{{/has_successor}}
{{/former}}
))

-- name: is_pinned_by_model
{{! A pin that neither a reload nor an import put there. }}
_pinned
AND _load NOT IN (SELECT load_id FROM varve_meta.loads WHERE mode = 'import')
AND _valid_from NOT IN (SELECT stated_at FROM ({{>coverage/standing}}) d WHERE mode = 'reload')

-- name: is_numbered
{{! A version, or the stub that keeps the last number of a key whose versions were pruned. }}
(_retired IS NULL OR _retired = _created AND _version > 0)
