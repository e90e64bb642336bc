-- Fills the staged values that mean "as before", and guards the fills that were made.
-- `fillable` lists the columns that have such values.

-- name: create
-- Each value that a load took from the state just before it.
CREATE TABLE varve_meta.fills (
    table_name VARCHAR NOT NULL,
    load_id BIGINT NOT NULL,
    key_id BIGINT NOT NULL,
    filled_at TIMESTAMP(6) NOT NULL,
    column_number BIGINT NOT NULL,
    former_key_id BIGINT NOT NULL -- of that state; another one if the row has changed its key
)

-- name: chain
-- inputs: match, has_row_times, is_full, sequenced, has_events, stage, keys, may_interleave,
--         versions, events
-- makes: chain
-- The rows of the keys concerned, in order. A row follows the staged one before it, and shares its
-- _head. One that follows none has the stored version as its _base, if there is any.
WITH said AS (
    SELECT s.{{match}} AS _match, k._key_id, s._place, s._deleted, s._unchanged, {{>fill/moment}} AS _at,
           {{#has_events}}COALESCE(s._event, ''){{/has_events}}{{^has_events}}''{{/has_events}} AS _event,
           ROW_NUMBER() OVER (ORDER BY {{#is_full}}s._delivered_at, {{/is_full}}{{#has_row_times}}s._row_time{{/has_row_times}}{{^has_row_times}}s._delivered_at{{/has_row_times}},
                                       {{#sequenced}}s._sequence, {{/sequenced}}s._place) AS _ordinal
    FROM {{stage}} s
    LEFT JOIN {{keys}} k ON k.{{match}} = s.{{match}}
    WHERE s._problem IS NULL AND s.{{match}} IN (
        SELECT {{match}} FROM {{stage}} WHERE _unchanged IS NOT NULL{{#has_events}} OR _event = 'departure'{{/has_events}})
),
paired AS (
    SELECT s.*, LAG(_at) OVER onward AS _previous_at, LAG(_deleted) OVER onward AS _follows_removal,
           LEAD(_at) OVER onward IS DISTINCT FROM _at AS _is_last
    FROM said s
    WINDOW onward AS (PARTITION BY _match ORDER BY _ordinal)
),
-- The first row of a key follows the stored history. So does one with another load's word since.
resuming AS (
    SELECT _place, _key_id, _at FROM paired WHERE _previous_at IS NULL
{{#may_interleave}}
    UNION
    SELECT p._place, p._key_id, p._at
    FROM paired p
    JOIN (
        SELECT _key_id, _valid_from AS _at FROM {{versions}} WHERE _retired IS NULL
        UNION ALL
        SELECT _key_id, _valid_to FROM {{versions}} WHERE _retired IS NULL
        UNION ALL
        SELECT _key_id, _at FROM {{events}} WHERE _load NOT IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)
    ) o ON o._key_id = p._key_id AND o._at > p._previous_at AND o._at < p._at
    WHERE o._at > (SELECT MIN(_at) FROM said)
{{/may_interleave}}
),
bases AS (
    SELECT r._place, v._key_id, v._row_id, v._valid_from,
           ROW_NUMBER() OVER (PARTITION BY r._place ORDER BY v._valid_from DESC) AS _rank
    FROM resuming r
    LEFT JOIN (SELECT _key_id, _row_id, _valid_from, _valid_to FROM {{versions}} WHERE _retired IS NULL) v
      ON v._key_id = r._key_id AND v._valid_from <= r._at AND (v._valid_to IS NULL OR v._valid_to >= r._at)
)
SELECT p._place, p._ordinal, p._at, p._deleted, p._unchanged, p._event, p._is_last,
       MAX(CASE WHEN b._place IS NOT NULL OR p._follows_removal OR p._event = 'arrival' THEN p._ordinal END)
           OVER (PARTITION BY p._match ORDER BY p._ordinal ROWS UNBOUNDED PRECEDING) AS _head,
       CASE WHEN p._event <> 'arrival' THEN b._row_id END AS _base,
       CASE WHEN p._event <> 'arrival' THEN b._key_id END AS _base_key, b._valid_from AS _base_at
FROM paired p
LEFT JOIN bases b ON b._place = p._place AND b._rank = 1

-- name: moves
-- inputs: chain
-- makes: moves
-- A row that has taken another key follows the rows of its old one.
SELECT a._head, d._head AS _origin
FROM {{chain}} a
JOIN {{chain}} d ON d._place = a._place - 1
WHERE a._event = 'arrival' AND d._event = 'departure'

-- name: shorten_moves
-- inputs: moves
-- Each round halves the way back to a row's first key.
MERGE INTO {{moves}} m
USING (SELECT a._head, b._origin FROM {{moves}} a JOIN {{moves}} b ON b._head = a._origin) n
ON m._head = n._head
WHEN MATCHED THEN UPDATE SET _origin = n._origin

-- name: follow_moves
-- inputs: chain, moves
MERGE INTO {{chain}} c
USING {{moves}} m
ON c._head = m._head
WHEN MATCHED THEN UPDATE SET _head = m._origin

-- name: donors
-- inputs: chain, fillable(number)
-- makes: donors
-- For each unchanged value: the staged row that has it, or else the stored one.
SELECT w._place, w._number, w._is_last, w._first_place, d._place AS _donor, w._base, w._base_key,
       COALESCE(d._at, w._base_at) AS _donor_at
FROM (
    SELECT _place, _number, _is_last, _is_unchanged,
           FIRST_VALUE(_place) OVER (PARTITION BY _head, _number, _at ORDER BY _ordinal) AS _first_place,
           MAX(CASE WHEN NOT _deleted AND NOT _is_unchanged THEN _ordinal END) OVER so_far AS _ordinal,
           MAX(_base) OVER so_far AS _base, MAX(_base_key) OVER so_far AS _base_key,
           MAX(_base_at) OVER so_far AS _base_at
    FROM (
        SELECT c.*, f._number, COALESCE(strpos(c._unchanged, f._mark), 0) > 0 AS _is_unchanged
        FROM {{chain}} c
        CROSS JOIN (VALUES {{#fillable}}({{number}}, ',{{number}},'){{^last}}, {{/last}}{{/fillable}}) AS f (_number, _mark)
    ) cells
    WINDOW so_far AS (PARTITION BY _head, _number ORDER BY _ordinal ROWS UNBOUNDED PRECEDING)
) w
LEFT JOIN {{chain}} d ON d._ordinal = w._ordinal
WHERE w._is_unchanged

-- name: column
-- inputs: stage, column, donors, versions, number
MERGE INTO {{stage}} staged
USING (
    SELECT d._place, CASE WHEN d._donor IS NULL THEN v._value ELSE s._value END AS _value
    FROM {{donors}} d
    LEFT JOIN (SELECT _place, {{column}} AS _value FROM {{stage}}) s ON s._place = d._donor
    LEFT JOIN (SELECT _row_id, _key_id, {{column}} AS _value FROM {{versions}} WHERE _retired IS NULL) v
      ON v._key_id = d._base_key AND v._row_id = d._base
    WHERE d._number = {{number}}
) found
ON found._place = staged._place
WHEN MATCHED THEN UPDATE SET {{column}} = found._value

-- name: rehash
-- inputs: stage
UPDATE {{stage}} SET _hash = {{>hash/row}} WHERE _unchanged IS NOT NULL

-- name: object
-- inputs: stage, donors, fillable(number, problem)
-- A value without a previous state makes its row bad.
MERGE INTO {{stage}} staged
USING (SELECT _place, MIN(_number) AS _number FROM {{donors}} WHERE _donor IS NULL AND _base IS NULL GROUP BY _place) lacking
ON lacking._place = staged._place
WHEN MATCHED THEN UPDATE
SET _problem = CASE lacking._number{{#fillable}} WHEN {{number}} THEN {{problem}}{{/fillable}} END,
    _record = {{>validate/record_text}}

-- name: remember
-- inputs: table_name, load, donors, stage, keyed, has_events
-- A value from a row of the same time owes nothing to the time before, unless that one was filled.
INSERT INTO varve_meta.fills (table_name, load_id, key_id, filled_at, column_number, former_key_id)
SELECT {{table_name}}, {{load}}, m._key_id, m._at, m._number, COALESCE(f.former_key_id, m._former_id)
FROM (
    SELECT k._key_id, COALESCE(o._key_id, k._key_id) AS _former_id, d._number, d._donor_at, {{>fill/stated_moment}} AS _at
    FROM {{donors}} d
    JOIN {{stage}} s ON s._place = d._place
    JOIN {{keyed}} k ON k._place = d._place
    LEFT JOIN {{keyed}} o ON o._place = d._first_place
    JOIN varve_meta.deliveries t ON t.load_id = {{load}} AND t.delivered_at = s._delivered_at
    WHERE k._good{{#has_events}} AND d._is_last AND t.scope = 'events'{{/has_events}}
) m
LEFT JOIN (
    SELECT DISTINCT key_id, filled_at, column_number, former_key_id FROM varve_meta.fills
    WHERE table_name = {{table_name}} AND load_id NOT IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)
) f ON f.key_id = m._former_id AND f.filled_at = m._at AND f.column_number = m._number
WHERE m._donor_at < m._at OR f.key_id IS NOT NULL

-- name: broken
-- inputs: keys, versions, table_name, since, tracked(number, column)
-- The first fill that began a version, and is not what the state before it has.
SELECT f.load_id, f.filled_at, f.column_number, (SELECT {{>verify/key_text}} FROM {{keys}} k WHERE k._key_id = f.key_id)
FROM (
    SELECT f.load_id, f.filled_at, f.column_number, f.key_id
    FROM varve_meta.fills f
    JOIN {{versions}} v
      ON v._key_id = f.key_id AND v._valid_from = f.filled_at AND v._load = f.load_id AND v._retired IS NULL
    LEFT JOIN {{versions}} b
      ON b._key_id = f.former_key_id AND b._valid_from < f.filled_at AND b._retired IS NULL
     AND (b._valid_to IS NULL OR b._valid_to >= f.filled_at)
    WHERE f.table_name = {{table_name}} AND f.filled_at >= {{since}} AND (b._key_id IS NULL
{{#tracked}}
       OR f.column_number = {{number}} AND b.{{column}} IS DISTINCT FROM v.{{column}}
{{/tracked}}
    )
    ORDER BY f.load_id, f.filled_at, f.key_id, f.column_number
    LIMIT 1
) f

-- name: forget
-- inputs: table_name, before
DELETE FROM varve_meta.fills WHERE table_name = {{table_name}} AND filled_at <= {{before}}

-- name: erase
-- inputs: table_name
DELETE FROM varve_meta.fills
WHERE table_name = {{table_name}} AND (key_id IN ({{>erase/key_ids}}) OR former_key_id IN ({{>erase/key_ids}}))

-- name: moment
-- inputs: has_row_times, is_full
{{! When the row `s` meets its previous state. A full delivery's row may have an older time. }}
{{#has_row_times}}{{#is_full}}s._delivered_at{{/is_full}}{{^is_full}}s._row_time{{/is_full}}{{/has_row_times}}{{^has_row_times}}s._delivered_at{{/has_row_times}}

-- name: stated_moment
-- inputs: has_row_times, is_full, previous_full
{{! From when the row `s` of the delivery `t` holds. }}
{{#has_row_times}}{{#is_full}}CASE WHEN s._row_time < t.stated_at AND ({{previous_full}} IS NULL OR s._row_time > {{previous_full}}) THEN s._row_time ELSE t.stated_at END{{/is_full}}{{!
}}{{^is_full}}s._row_time{{/is_full}}{{/has_row_times}}{{^has_row_times}}t.stated_at{{/has_row_times}}
