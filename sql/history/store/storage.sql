-- name: add_column
-- inputs: subject(column, type), target
{{#subject}}
ALTER TABLE {{target}} ADD COLUMN {{column}} {{type}}
{{/subject}}

-- name: add_key_column
-- inputs: subject(column, type), keys
{{! A former key column leaves its storage behind, empty. }}
{{#subject}}
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS {{column}} {{type}}
{{/subject}}

-- name: add_key_encoding
-- inputs: composite, keys, text_type
{{#composite}}
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS _key {{text_type}}
{{/composite}}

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

-- name: create_events
-- inputs: events
-- Every statement that has a time of its own, whether or not it began a version.
CREATE TABLE {{events}} (
    _load BIGINT NOT NULL,
    _key_id BIGINT NOT NULL,
    _at TIMESTAMP(6) NOT NULL,
    _sequence DECIMAL(38,9)
)

-- name: create_keys
-- inputs: keys, key(column, type), composite, text_type, stores_key_hash, binary_type
-- Every key ever seen, with the id that it keeps for good. Of an erased one only the id is left.
CREATE TABLE {{keys}} (
{{#key}}
    {{column}} {{type}},
{{/key}}
{{#composite}}
    _key {{text_type}},  -- the key's encoding, so that NULL parts match in a plain join
{{/composite}}
{{#stores_key_hash}}
    _key_hash {{binary_type}},
{{/stores_key_hash}}
    _key_id BIGINT NOT NULL
)

-- name: create_partitions
-- inputs: partitions, text_type
-- The partitions that each full delivery spoke for, by the encoding of their values.
CREATE TABLE {{partitions}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _partition {{text_type}}
)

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

-- name: create_spared
-- inputs: spared
-- The keys of rejected rows, about which their delivery says nothing.
CREATE TABLE {{spared}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _key_id BIGINT NOT NULL
)

-- name: create_versions
-- inputs: versions, columns(column, type), abandoned(column, type), binary_type, text_type
-- Every version, on two time axes: when it held (_valid_from, _valid_to), and which loads made it
-- known (_created), gave it its end (_closed) and replaced it by another row (_retired).
CREATE TABLE {{versions}} (
{{#columns}}
    {{column}} {{type}},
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

-- name: distinct_values
-- inputs: stored(column), target
{{#stored}}
SELECT DISTINCT {{>storage/value_id}} AS _was, {{column}}
FROM {{target}}
WHERE {{column}} IS NOT NULL
{{/stored}}

-- name: drop
-- inputs: target
DROP TABLE {{target}}

-- name: empty_key_columns
-- inputs: keys, leaving(column)
UPDATE {{keys}} SET {{#leaving}}{{column}} = NULL{{^last}}, {{/last}}{{/leaving}}

-- name: fill_change
{{! Comes between prepare_change and change_type, where an engine needs it. }}

-- name: fill_successor
-- inputs: target, conversions, stored(), subject(column)
MERGE INTO {{target}}
USING {{conversions}} c
ON c._was = {{#stored}}{{>storage/value_id}}{{/stored}}
WHEN MATCHED THEN UPDATE SET {{#subject}}{{column}}{{/subject}} = c._becomes

-- name: finish_change
{{! Comes after change_type, where an engine needs it. }}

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

-- name: layout
-- inputs: target
SELECT * FROM {{target}} LIMIT 0

-- name: mostly_null
{{! Follows a column that each load rewrites, where an engine can be spared the choice of compression. }}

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

-- name: prepare_change
{{! Comes before change_type, where an engine needs it. }}

-- name: rehash_keys
-- inputs: composite, keys, stores_key_hash
{{! Empty where the keys are stored with neither an encoding nor a hash. }}
{{#composite}}
UPDATE {{keys}}
SET _key = NULLIF({{>hash/key}}, ''){{#stores_key_hash}}, _key_hash = {{>hash/key_hash}}{{/stores_key_hash}}
{{/composite}}
{{^composite}}
{{#stores_key_hash}}
UPDATE {{keys}}
SET _key_hash = {{>hash/key_hash}}
{{/stores_key_hash}}
{{/composite}}

-- name: rehash_versions
-- inputs: versions, has_former
UPDATE {{versions}}
SET _hash = {{>hash/row}}
{{#has_former}}
WHERE NOT {{>storage/is_frozen}}
{{/has_former}}

-- name: standing_keys
-- inputs: keys, rejects, events, ranges
{{! The keys that standing loads spoke of without leaving a version, or whose rows they rejected. }}
(SELECT *
 FROM {{keys}}
 WHERE _key_id IN (
     SELECT _key_id FROM (
         SELECT _key_id, _load FROM {{rejects}}
         UNION ALL
         SELECT _key_id, _load FROM {{events}}
         UNION ALL
         SELECT k._key_id, r._load
         FROM (SELECT _key_id, {{>coverage/bucket}} AS _bucket FROM {{keys}}) k
         JOIN {{ranges}} r ON r._bucket = k._bucket AND k._key_id BETWEEN r._first_id AND r._last_id
     ) named
     WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
) AS standing

-- name: standing_rows
-- inputs: versions
{{! The versions whose values the history has, or could get back by an undo: the present ones, those
    that standing loads wrote, and those that a standing load repeated before it was corrected. }}
(SELECT *
 FROM {{versions}} v
 WHERE v._retired IS NULL
    OR (v._load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
        AND v._created IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
 UNION ALL
 SELECT v.*
 FROM {{versions}} v
 JOIN (
     SELECT DISTINCT corrected.load_id, corrected.stated_at
     FROM ({{>coverage/standing}}) corrected
     JOIN ({{>coverage/standing}}) later
       ON later.stated_at = corrected.stated_at AND later.load_id > corrected.load_id
 ) d ON v._created <= d.load_id AND v._retired > d.load_id AND v._valid_from <= d.stated_at
    AND (v._valid_to IS NULL OR v._valid_to > d.stated_at OR v._closed > d.load_id)
) AS standing

-- name: unpin
-- inputs: versions
-- The pins of earlier models go. Those that are still needed are put back.
UPDATE {{versions}} SET _pinned = FALSE
WHERE {{>storage/is_pinned_by_model}}

-- name: value_id
-- inputs: is_double, column
{{! A text that differs for any two values of a column, 0 and -0 too. }}
{{#is_double}}CAST({{column}} AS VARCHAR){{/is_double}}{{^is_double}}{{>hash/text}}{{/is_double}}
