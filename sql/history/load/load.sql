-- name: absences
-- inputs: partitioned, partitions, load, keys, keyed, versions, has_rejects
-- makes: absences
-- The absences that full deliveries state and that can matter: at the next delivery after one that
-- holds the key, and wherever a stored version holds.
WITH scopes AS (
    SELECT d.delivered_at, d.stated_at, {{#partitioned}}p._partition{{/partitioned}}{{^partitioned}}''{{/partitioned}} AS _partition
    FROM varve_meta.deliveries d
{{#partitioned}}
    JOIN {{partitions}} p ON p._load = d.load_id AND p._delivered_at = d.delivered_at
{{/partitioned}}
    WHERE d.load_id = {{load}}
),
successors AS (
    SELECT _partition, delivered_at, LEAD(delivered_at) OVER onward AS _next_delivered_at,
           LEAD(stated_at) OVER onward AS _next_at
    FROM scopes
    WINDOW onward AS (PARTITION BY _partition ORDER BY delivered_at)
),
key_scopes AS (
    SELECT _key_id, {{#partitioned}}{{>hash/partition}}{{/partitioned}}{{^partitioned}}''{{/partitioned}} AS _partition FROM {{keys}}
),
candidates AS (
    SELECT s._key_id, n._next_at AS _at, n._next_delivered_at AS _delivered_at
    FROM {{keyed}} s
    JOIN key_scopes k ON k._key_id = s._key_id
    JOIN successors n ON n._partition = k._partition AND n.delivered_at = s._delivered_at
    WHERE n._next_at IS NOT NULL
    UNION ALL
    SELECT v._key_id, d.stated_at, d.delivered_at
    FROM {{versions}} v
    JOIN key_scopes k ON k._key_id = v._key_id
    JOIN scopes d ON d._partition = k._partition
    WHERE v._retired IS NULL AND v._valid_from <= d.stated_at
      AND (v._valid_to IS NULL OR v._valid_to > d.stated_at)
)
SELECT DISTINCT c._key_id, c._at, c._delivered_at
FROM candidates c
LEFT JOIN {{keyed}} s ON s._key_id = c._key_id AND s._delivered_at = c._delivered_at
WHERE s._key_id IS NULL
{{#has_rejects}}
  AND NOT EXISTS (SELECT 1 FROM (SELECT _key_id FROM {{keyed}} WHERE _delivered_at IS NULL) x
                  WHERE x._key_id = c._key_id)
{{/has_rejects}}

-- name: absent
-- inputs: is_sifted, unmatched, keyed, partitioned, partitions, load
{{! The keys that a full delivery speaks for and lacks. }}
SELECT v._key_id
{{#is_sifted}}
FROM {{unmatched}} v
{{/is_sifted}}
{{^is_sifted}}
FROM ({{>load/held}}) v
{{/is_sifted}}
LEFT JOIN (SELECT _key_id FROM {{keyed}}) s ON s._key_id = v._key_id
WHERE s._key_id IS NULL
{{#partitioned}}
  AND {{>hash/partition}} IN (SELECT _partition FROM {{partitions}} WHERE _load = {{load}})
{{/partitioned}}

-- name: add_keys
-- inputs: keys, stores_key_hash, is_first, stage, is_sieved, last_key_id, match, known,
--         key(column), composite
-- Give each new key its id.
INSERT INTO {{keys}} ({{>load/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
{{#is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}_place
FROM {{stage}} s
{{/is_first}}
{{^is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}
       {{#is_sieved}}{{last_key_id}}{{/is_sieved}}{{^is_sieved}}({{>load/last_key_id}}){{/is_sieved}} + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT {{>load/key_columns}}MIN(_place) AS _place
    FROM {{stage}} s
    LEFT JOIN (SELECT {{match}} AS _known FROM {{#is_sieved}}{{known}} old{{/is_sieved}}{{^is_sieved}}{{keys}}{{/is_sieved}}) k ON k._known = s.{{match}}
    WHERE {{match}} IS NOT NULL AND k._known IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}{{#composite}}, _key{{/composite}}
) unseen
{{/is_first}}

-- name: bad_rows
-- inputs: stage, shown
SELECT _part, _line, _problem, COUNT(*) OVER () AS _total
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT {{shown}}

-- name: batch_removals
-- inputs: points, load, skips_repeats, keyed
-- For each batch that removes keys: how many, of how many in its scope, and how many it adds.
WITH effects AS (
    SELECT _at, COUNT(CASE WHEN _was_present AND NOT _present THEN 1 END) AS removed,
           COUNT(CASE WHEN _was_present THEN 1 END) AS alive,
           COUNT(CASE WHEN _present AND NOT _was_present THEN 1 END) AS added
    FROM {{points}}
    WHERE _is_new AND _at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
    GROUP BY _at
)
{{^skips_repeats}}
SELECT e._at, e.removed, e.alive, e.added
FROM effects e
{{/skips_repeats}}
{{#skips_repeats}}
SELECT e._at, e.removed, COALESCE(b.present, 0) - e.added + e.removed, e.added
FROM effects e
LEFT JOIN (
    SELECT _delivered_at, COUNT(*) AS present FROM {{keyed}} WHERE _good AND NOT _deleted
    GROUP BY _delivered_at
) b ON b._delivered_at = e._at
{{/skips_repeats}}
WHERE e.removed > 0
ORDER BY e._at

-- name: batch_times
-- inputs: stage, has_suppressed, suppressed_rows
SELECT DISTINCT _delivered_at
FROM (
    SELECT _delivered_at FROM {{stage}}
{{#has_suppressed}}
    UNION ALL
    SELECT _delivered_at FROM {{suppressed_rows}}
{{/has_suppressed}}
) times
WHERE _delivered_at IS NOT NULL
ORDER BY _delivered_at

-- name: changed_sample
-- inputs: tracked(column), stage, sample
-- Which tracked columns differ in each row of the sample.
SELECT {{#tracked}}s.{{column}} IS DISTINCT FROM v.{{column}}{{^last}}, {{/last}}{{/tracked}}
FROM ({{>load/held}}) v
JOIN (
    SELECT d._key_id{{#tracked}}, s.{{column}}{{/tracked}}
    FROM {{stage}} s
    JOIN {{sample}} d ON d._place = s._place
) s ON s._key_id = v._key_id

-- name: clashes
-- inputs: key(column), duplicates, allowed_kinds, shown
-- The first rows of the first keys that are in dispute, and the number of such keys.
SELECT _group, _total, _rows, _part, _line{{#key}}, {{column}}{{/key}}
FROM (
    SELECT d.*, DENSE_RANK() OVER (ORDER BY _group) AS _nth_key,
           ROW_NUMBER() OVER (PARTITION BY _group ORDER BY _place) AS _nth_row,
           COUNT(CASE WHEN _place = _group THEN 1 END) OVER () AS _total
    FROM {{duplicates}} d
    WHERE _kinds > {{allowed_kinds}}
) disputed
WHERE _nth_key <= {{shown}} AND _nth_row <= 4
ORDER BY _group, _place

-- name: close
-- inputs: versions, at, load, is_sieved, difference
-- Close the versions that the delivery ends.
UPDATE {{versions}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND {{#is_sieved}}{{>sieve/is_ended}}{{/is_sieved}}{{^is_sieved}}_key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added'){{/is_sieved}}

-- name: count_absent
SELECT COUNT(*) FROM ({{>load/absent}}) absent

-- name: count_alive
-- inputs: entity_filter(column, type), entity
SELECT COUNT(*) FROM ({{>load/held}}) v
{{#entity_filter}}
WHERE {{column}} = CAST({{entity}} AS {{type}})
{{/entity_filter}}

-- name: count_difference
-- inputs: difference
SELECT COUNT(CASE WHEN _change = 'added' THEN 1 END), COUNT(CASE WHEN _change = 'changed' THEN 1 END),
       COUNT(CASE WHEN _change = 'removed' THEN 1 END), COUNT(CASE WHEN _change = 'refreshed' THEN 1 END)
FROM {{difference}}

-- name: count_held
SELECT COUNT(*) FROM ({{>load/held}}) held

-- name: count_misfits
-- inputs: versions
SELECT COUNT(*) FROM {{versions}} WHERE _version = 0

-- name: count_unchanged
-- inputs: sifted
SELECT COUNT(_unchanged) FROM {{sifted}}

-- name: deliver
-- makes: delivered
{{>load/delivered}}

-- name: delivered
-- inputs: columns(column), composite, batched, delivered_at, has_row_times, sequenced, marked,
--         has_prints, input
{{! The delivery, with each row's hash. }}
SELECT {{#columns}}{{column}}, {{/columns}}
{{#composite}}
       NULLIF({{>hash/key}}, '') AS _key,
{{/composite}}
       {{>hash/row}} AS _hash,
       {{#batched}}_batch_time{{/batched}}{{^batched}}{{delivered_at}}{{/batched}} AS _delivered_at,
{{#has_row_times}}
       _row_time,
{{/has_row_times}}
{{#sequenced}}
       _sequence,
{{/sequenced}}
       {{#marked}}COALESCE(_deleted, FALSE){{/marked}}{{^marked}}FALSE{{/marked}} AS _deleted,
       _part, _line, _place, _problem, _record{{#has_prints}}, _print{{/has_prints}}
FROM {{input}} AS delivered

-- name: difference
-- inputs: is_reload, tracks_source, tracks_contract, contract, overwritten(column), in_order,
--         ignored(column), at, keyed, is_sieved, prior, is_full
-- makes: difference
-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted THEN CASE WHEN v._key_id IS NOT NULL THEN 'removed' END
                WHEN v._key_id IS NULL THEN 'added'
                WHEN s._hash <> v._hash THEN 'changed'
{{#is_reload}}
                WHEN TRUE THEN 'restarted'
{{/is_reload}}
{{#tracks_source}}
                WHEN v._source IS DISTINCT FROM {{>load/source}} THEN 'restarted'
{{/tracks_source}}
{{#tracks_contract}}
                WHEN v._contract IS DISTINCT FROM {{contract}} THEN 'restarted'
{{/tracks_contract}}
{{#overwritten}}
                WHEN s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/overwritten}}
{{^in_order}}
{{#ignored}}
                WHEN v._valid_from = {{at}} AND s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/ignored}}
{{/in_order}}
           END AS _change
    FROM {{keyed}} s
    LEFT JOIN {{#is_sieved}}{{prior}}{{/is_sieved}}{{^is_sieved}}({{>load/held}}){{/is_sieved}} v ON v._key_id = s._key_id
    WHERE s._good
) labelled
WHERE _change IS NOT NULL
{{#is_full}}
UNION ALL
SELECT _key_id, NULL, NULL, 'removed' FROM ({{>load/absent}}) absent
{{/is_full}}

-- name: difference_statements
-- inputs: columns(column), at, load, contract, delivered_at, difference, stage
-- makes: statements
-- The difference as statements, for a delivery that is not simply the newest.
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, {{at}} AS _at,
       d._change <> 'removed' AS _present, FALSE AS _void, s._hash, {{load}} AS _load,
       {{>load/source}} AS _source, {{contract}} AS _contract, s._line, s._place,
       {{delivered_at}} AS _delivered_at
FROM {{difference}} d
LEFT JOIN {{stage}} s ON s._place = d._place

-- name: drop_duplicates
-- inputs: stage, duplicates
-- One row speaks for each key and time.
DELETE FROM {{stage}}
WHERE _problem IS NULL AND _place IN (SELECT _place FROM {{duplicates}} WHERE _place <> _winner)

-- name: drop_earlier_batches
-- inputs: stage, delivered_at
-- Each overwrite wipes the one before it, so only the last batch counts.
DELETE FROM {{stage}} WHERE _delivered_at < {{delivered_at}}

-- name: drop_unchanged
-- inputs: stage
DELETE FROM {{stage}} WHERE _unchanged IS NOT NULL

-- name: duplicates
-- inputs: sequenced, stage, match, last_wins, key(column)
-- makes: duplicates
-- The rows that share their key and time. Among those with the highest sequence, _kinds counts the
-- different things said.
WITH sharing AS (
    SELECT * FROM (
        SELECT s.*, COUNT(*) OVER moment AS _rows, MIN(_place) OVER moment AS _group{{#sequenced}},
               MAX(_sequence) OVER moment AS _highest{{/sequenced}}
        FROM {{stage}} s
        WHERE _problem IS NULL AND {{match}} IN (
            SELECT {{match}} FROM {{stage}} WHERE _problem IS NULL
            GROUP BY {{>load/same_moment}} HAVING COUNT(*) > 1)
        WINDOW moment AS (PARTITION BY {{>load/same_moment}})
    ) counted
    WHERE _rows > 1
),
contending AS (
    SELECT _group, _place, _hash,
           CASE WHEN _deleted THEN 'deleted' ELSE {{>hash/untracked}} END AS _rest,
           _deleted
    FROM sharing{{#sequenced}} WHERE _sequence = _highest{{/sequenced}}
),
kinds AS (
    SELECT _group, MIN(_place) AS _first, MAX(_place) AS _last
    FROM contending
    GROUP BY _group, _rest, CASE WHEN NOT _deleted THEN _hash END
),
verdicts AS (
    SELECT _group, COUNT(*) AS _kinds, {{#last_wins}}CASE WHEN COUNT(*) > 1 THEN MAX(_last) ELSE MIN(_first) END{{/last_wins}}{{^last_wins}}MIN(_first){{/last_wins}} AS _winner
    FROM kinds
    GROUP BY _group
)
SELECT {{#key}}s.{{column}}, {{/key}}s._part, s._line, s._place, s._group, s._rows, v._kinds, v._winner
FROM sharing s
JOIN verdicts v ON v._group = s._group

-- name: has_duplicates
-- inputs: stage
SELECT COUNT(*) FROM (
    SELECT 1 AS _twice FROM {{stage}} s
    WHERE _problem IS NULL
    GROUP BY {{>load/same_moment}}
    HAVING COUNT(*) > 1
) repeated

-- name: held
-- inputs: versions, in_order, at
{{! The versions that hold at the delivery's time. }}
SELECT * FROM {{versions}}
WHERE _retired IS NULL AND {{#in_order}}_valid_to IS NULL{{/in_order}}{{^in_order}}_valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}}){{/in_order}}

-- name: input_as_stage
({{>load/delivered}})

-- name: insert
-- inputs: columns(column), stage, last_row_id, difference, versions, is_sieved, others
-- Open the versions that it begins.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, d._row_id, d._version,
       {{>load/new_version}}
FROM {{stage}} s
JOIN (
    SELECT d._key_id, d._place,
           {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY d._place) AS _row_id,
           COALESCE(d._held_version, e._versions, 0) + 1 AS _version
    FROM {{difference}} d
    LEFT JOIN (
        -- A key that comes back goes on from its last version.
        SELECT _key_id, MAX(_version) AS _versions
        FROM {{versions}}
        WHERE _retired IS NULL AND _valid_to IS NOT NULL
          AND _key_id IN (SELECT _key_id FROM {{#is_sieved}}{{others}}{{/is_sieved}}{{^is_sieved}}{{difference}} WHERE _change = 'added'{{/is_sieved}})
        GROUP BY _key_id
    ) e ON e._key_id = d._key_id
    WHERE d._change <> 'removed'
) d ON d._place = s._place

-- name: insert_all
-- inputs: columns(column), is_first, last_row_id, stage, keys, match
-- Into an empty history, every row is a first version.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}{{#is_first}}s._place{{/is_first}}{{^is_first}}k._key_id{{/is_first}}, {{last_row_id}} + s._place, 1,
       {{>load/new_version}}
FROM {{stage}} s
{{^is_first}}
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
{{/is_first}}
WHERE s._problem IS NULL AND NOT s._deleted

-- name: insert_into
-- inputs: versions, columns(column)
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version,
    _valid_from, _hash, _load, _source, _contract, _line, _place, _delivered_at, _pinned, _created)

-- name: insert_unchecked
-- inputs: columns(column)
-- A first load goes straight from the input into the versions, and is checked there.
-- Version 0 marks a row that does not belong.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}s._place, s._place,
       CASE WHEN s._problem IS NULL AND NOT s._deleted THEN 1 ELSE 0 END,
       {{>load/new_version}}
FROM (
    {{>load/delivered}}
) s

-- name: keep_rejects
-- inputs: rejects, load, stage, keys, match
INSERT INTO {{rejects}} (_load, _key_id, _source, _line, _reason, _record)
SELECT {{load}}, k._key_id, {{>load/source}}, s._line, s._problem, s._record
FROM {{stage}} s
LEFT JOIN {{keys}} k ON k.{{match}} = s.{{match}}
WHERE s._problem IS NOT NULL

-- name: key_candidates
-- inputs: candidates(column), stage
SELECT {{#candidates}}COUNT(DISTINCT {{column}}) = COUNT(*){{^last}}, {{/last}}{{/candidates}}
FROM (SELECT * FROM {{stage}} s WHERE _place <= 100000) head

-- name: key_columns
-- inputs: key(column), composite
{{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}

-- name: keyed
-- inputs: untracked(column), has_prints, stage, is_sieved, keys, match, known, last_key_id
-- makes: keyed
-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       s._problem IS NULL AS _good{{#untracked}}, s.{{column}}{{/untracked}}{{#has_prints}}, s._print{{/has_prints}}
FROM {{stage}} s
{{^is_sieved}}
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
{{/is_sieved}}
{{#is_sieved}}
JOIN (
    SELECT {{match}}, _key_id FROM {{known}} old
    UNION ALL
    SELECT {{match}}, _key_id FROM {{keys}} WHERE _key_id > {{last_key_id}}
) k ON k.{{match}} = s.{{match}}
{{/is_sieved}}

-- name: keyed_by_place
-- inputs: stage
(SELECT _place AS _key_id, _delivered_at, TRUE AS _good FROM {{stage}} s)

-- name: last_key_id
-- inputs: keys
SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}

-- name: later_same_day
-- inputs: load
SELECT DISTINCT later.load_id, later.delivered_at, d.delivered_at
FROM ({{>coverage/standing}}) later
JOIN varve_meta.deliveries d ON d.stated_at = later.stated_at
WHERE d.load_id = {{load}} AND later.delivered_at > d.delivered_at
ORDER BY 1 DESC, 2 DESC, 3

-- name: new_version
-- inputs: at, load, contract, delivered_at, is_reload
{{at}}, s._hash, {{load}}, {{>load/source}}, {{contract}}, s._line, s._place, {{delivered_at}}, {{is_reload}}, {{load}}

-- name: overruled
-- inputs: repeated
-- Counts the later standing deliveries that share a time with the load `repeated`.
SELECT COUNT(*)
FROM ({{>coverage/standing}}) later
JOIN varve_meta.deliveries d ON d.stated_at = later.stated_at
WHERE d.load_id = {{repeated}} AND later.load_id > {{repeated}}

-- name: paired
-- inputs: unmatched
{{! The versions that a row repeats. }}
(SELECT v._key_id AS _unchanged
 FROM ({{>load/held}}) v
 WHERE NOT EXISTS (SELECT 1 FROM {{unmatched}} u WHERE u._key_id = v._key_id))

-- name: paired_twice
-- inputs: paired_rows, unmatched, stage, keys, match, sifted
-- Above 0 if a key that was sifted out is in the delivery more than once: either more rows matched
-- than versions were matched, or a staged row has such a key.
SELECT {{paired_rows}} + (SELECT COUNT(*) FROM {{unmatched}})
     - (SELECT COUNT(*) FROM ({{>load/held}}) held)
     + (SELECT COUNT(*)
        FROM {{stage}} s
        JOIN {{keys}} k ON k.{{match}} = s.{{match}}
        JOIN {{sifted}} p ON p._unchanged = k._key_id)

-- name: record_text
-- inputs: columns()
{{#columns}}COALESCE({{>common/as_text}}, ''){{^last}} || ',' || {{/last}}{{/columns}}

-- name: reject_companions
-- inputs: stage, match
-- A delivery says nothing about the key of a rejected row, so its other rows are put aside too.
UPDATE {{stage}}
SET _problem = 'another row with this key was rejected',
    _record = {{>load/record_text}}
WHERE _place IN (
    SELECT s._place
    FROM {{stage}} s
    JOIN {{stage}} bad ON bad.{{match}} = s.{{match}}
    WHERE s._problem IS NULL AND bad._problem IS NOT NULL
      AND (bad._delivered_at IS NULL OR bad._delivered_at = s._delivered_at))

-- name: reject_duplicates
-- inputs: stage, duplicates
UPDATE {{stage}}
SET _problem = 'other rows have the same key and different values',
    _record = {{>load/record_text}}
WHERE _place IN (SELECT _place FROM {{duplicates}} WHERE _kinds > 1)

-- name: same_moment
-- inputs: match, batched, has_row_times
{{! The columns that two rows share if they speak of one key at one time. }}
{{match}}{{#batched}}, _delivered_at{{/batched}}{{#has_row_times}}, _row_time{{/has_row_times}}

-- name: sample
-- inputs: difference, stride
-- makes: sample
-- Some changed rows, spread over the delivery.
SELECT _key_id, _place
FROM (
    SELECT _key_id, _place, ROW_NUMBER() OVER (ORDER BY _place) - 1 AS _rank
    FROM {{difference}}
    WHERE _change = 'changed'
) ranked
WHERE MOD(_rank, {{stride}}) = 0

-- name: sift
-- inputs: columns(column), composite, sequenced, has_prints, match, overwritten(column)
-- makes: sifted
-- Read the delivery. Of a row that only repeats the version that holds, keep just the key's id.
SELECT v._key_id AS _unchanged,
{{#columns}}
       CASE WHEN v._key_id IS NULL THEN s.{{column}} END AS {{column}},
{{/columns}}
{{#composite}}
       CASE WHEN v._key_id IS NULL THEN s._key END AS _key,
{{/composite}}
{{#sequenced}}
       s._sequence,
{{/sequenced}}
       CASE WHEN v._key_id IS NULL THEN s._hash END AS _hash,
       s._delivered_at, s._deleted, s._part, s._line, s._place, s._problem, s._record{{#has_prints}}, s._print{{/has_prints}}
FROM (
    {{>load/delivered}}
) s
LEFT JOIN (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _hash{{#overwritten}}, {{column}}{{/overwritten}}
    FROM ({{>load/held}}) held
) v ON v.{{match}} = s.{{match}}
   AND v._hash = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s._hash END
{{#overwritten}}
   AND v.{{column}} IS NOT DISTINCT FROM s.{{column}}
{{/overwritten}}

-- name: sifted_as_stage
-- inputs: sifted
{{sifted}}

-- name: sifted_twice
-- inputs: sifted, unmatched, keys, stage, match
-- Above 0 if a key that was sifted out is in the delivery more than once: either more rows matched
-- than versions were matched, or a staged row has such a key.
SELECT (SELECT COUNT(_unchanged) FROM {{sifted}}) + (SELECT COUNT(*) FROM {{unmatched}})
     - (SELECT COUNT(*) FROM ({{>load/held}}) held)
     + (SELECT COUNT(*) FROM {{sifted}}
        WHERE _unchanged IN (SELECT k._key_id FROM {{keys}} k JOIN {{stage}} s ON s.{{match}} = k.{{match}}))

-- name: source
-- inputs: one_source, source, parts(part, file)
{{#one_source}}{{source}}{{/one_source}}{{^one_source}}CASE s._part{{#parts}} WHEN {{part}} THEN {{file}}{{/parts}} END{{/one_source}}

-- name: stage
-- makes: stage
-- Stage the delivery, with each row's hash.
{{>load/delivered}}

-- name: stage_rest
-- inputs: sifted
-- makes: stage
SELECT * FROM {{sifted}} s WHERE _unchanged IS NULL

-- name: statement_span
-- inputs: statements
SELECT MIN(_at), MAX(_at) FROM {{statements}}

-- name: statements
-- inputs: previous_full, load, has_row_times, sequenced, stage, keyed, skips_repeats, is_full,
--         absences, sequence_spans_loads, columns(column), contract, batched, events
-- makes: statements
-- What the input says about each key at each time.
WITH times AS (
    SELECT delivered_at, stated_at, LAG(delivered_at) OVER (ORDER BY delivered_at) AS previous,
           COALESCE(LAG(stated_at) OVER (ORDER BY delivered_at), {{previous_full}}) AS previous_full
    FROM varve_meta.deliveries
    WHERE load_id = {{load}}
),
good AS (
    SELECT k._key_id, s._place, s._delivered_at, t.stated_at, t.previous_full,
           {{#has_row_times}}s._row_time{{/has_row_times}}{{^has_row_times}}t.stated_at{{/has_row_times}} AS _row_time,
           {{#sequenced}}s._sequence{{/sequenced}}{{^sequenced}}CAST(NULL AS DECIMAL(38, 9)){{/sequenced}} AS _sequence
    FROM {{stage}} s
    JOIN {{keyed}} k ON k._place = s._place
    JOIN times t ON t.delivered_at = s._delivered_at
{{#skips_repeats}}
    -- A row that repeats the batch before it would only be collapsed again.
    LEFT JOIN (SELECT * FROM {{keyed}} WHERE _good AND NOT _deleted) r
      ON r._key_id = k._key_id AND r._delivered_at = t.previous
     AND r._hash = CASE WHEN NOT k._deleted THEN k._hash END
{{/skips_repeats}}
    WHERE k._good{{#skips_repeats}} AND r._key_id IS NULL{{/skips_repeats}}
),
said AS (
{{^is_full}}
    SELECT _key_id, _row_time AS _at, _delivered_at, _row_time, _sequence, _place FROM good
{{/is_full}}
{{#is_full}}
    SELECT _key_id, stated_at AS _at, _delivered_at, _row_time, _sequence, _place FROM good
{{#has_row_times}}
    UNION ALL
    -- A row's own time counts if it lies since the previous full delivery.
    SELECT _key_id, _row_time, _delivered_at, _row_time, _sequence, _place
    FROM good
    WHERE _row_time < stated_at AND (previous_full IS NULL OR _row_time > previous_full)
{{/has_row_times}}
    UNION ALL
    SELECT _key_id, _at, _delivered_at, NULL, NULL, NULL FROM {{absences}}
{{/is_full}}
),
winners AS (
    SELECT * FROM (
        SELECT x.*, ROW_NUMBER() OVER (
            PARTITION BY _key_id, _at
            ORDER BY {{#sequence_spans_loads}}_sequence DESC NULLS LAST, {{/sequence_spans_loads}}_delivered_at DESC,
                     _row_time DESC NULLS LAST) AS _rank
        FROM said x
    ) ranked
    WHERE _rank = 1
)
SELECT {{#columns}}s.{{column}}, {{/columns}}w._key_id, w._at,
       COALESCE(NOT s._deleted, FALSE) AS _present, FALSE AS _void, s._hash, {{load}} AS _load,
       {{>load/source}} AS _source, {{contract}} AS _contract, s._line,
       {{#batched}}n._place_in_batch AS _place{{/batched}}{{^batched}}s._place{{/batched}},
       w._delivered_at, w._sequence
FROM winners w
LEFT JOIN {{stage}} s ON s._place = w._place
{{#batched}}
LEFT JOIN (
    SELECT _place, ROW_NUMBER() OVER (PARTITION BY _delivered_at ORDER BY _place) AS _place_in_batch
    FROM {{stage}}
) n ON n._place = w._place
{{/batched}}
{{#sequence_spans_loads}}
WHERE NOT EXISTS (
    SELECT 1
    FROM {{events}} e
    JOIN varve_meta.loads l ON l.load_id = e._load
    WHERE e._key_id = w._key_id AND e._at = w._at AND e._sequence > w._sequence
      AND l.undone_by IS NULL AND l.mode = 'delta')
{{/sequence_spans_loads}}

-- name: take_back
-- inputs: versions
DELETE FROM {{versions}}

-- name: unchanged
-- inputs: has_prints, sifted
-- makes: unchanged
SELECT _unchanged{{#has_prints}}, _print{{/has_prints}} FROM {{sifted}} WHERE _unchanged IS NOT NULL

-- name: unchanged_as_sifted
-- inputs: unchanged
{{unchanged}}

-- name: unmatched
-- inputs: partition(column), sifted
-- makes: unmatched
-- The versions that hold and that no row repeated: the changed and the removed keys.
SELECT v._key_id{{#partition}}, v.{{column}}{{/partition}}
FROM ({{>load/held}}) v
LEFT JOIN {{sifted}} u ON u._unchanged = v._key_id
WHERE u._unchanged IS NULL

-- name: unpaired
-- inputs: partition(column, number), delivered, key(column), overwritten(column)
-- makes: unpaired
-- The rows that do not repeat the version that holds, and the versions that no row repeats.
SELECT s.*, v._key_id AS _unmatched{{#partition}}, v.{{column}} AS _held_{{number}}{{/partition}}
FROM {{delivered}} s
FULL JOIN ({{>load/held}}) v
  ON v._hash = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s._hash END
{{#key}}
 AND v.{{column}} = s.{{column}}
{{/key}}
{{#overwritten}}
 AND v.{{column}} IS NOT DISTINCT FROM s.{{column}}
{{/overwritten}}
WHERE s._place IS NULL OR v._key_id IS NULL

-- name: unpaired_rows
-- inputs: unpaired
-- makes: stage
SELECT * FROM {{unpaired}} WHERE _place IS NOT NULL

-- name: unpaired_versions
-- inputs: partition(number, column), unpaired
-- makes: unmatched
SELECT _unmatched AS _key_id{{#partition}}, _held_{{number}} AS {{column}}{{/partition}}
FROM {{unpaired}}
WHERE _place IS NULL

-- name: versions_as_stage
-- inputs: columns(column), composite, text_type, versions
(SELECT {{#columns}}{{column}}, {{/columns}}{{#composite}}{{>hash/key}} AS _key, {{/composite}}_place, _delivered_at,
        CAST(NULL AS {{text_type}}) AS _problem
 FROM {{versions}})

-- name: whole_stage
-- inputs: delivered
{{delivered}}

-- name: wipe
-- inputs: target, load
-- An overwrite deletes the history. Key ids survive.
DELETE FROM {{target}} WHERE _load <> {{load}}

-- name: wipe_deliveries
-- inputs: table_name, load
DELETE FROM varve_meta.deliveries WHERE table_name = {{table_name}} AND load_id <> {{load}}
