-- What a delivery changes. One with a single time for each key gets a `difference`: _key_id, _place,
-- _held_version, _change, and _at if it is timed. To be restated, a delivery becomes `statements`, as
-- restate.sql has them.

-- name: absent
-- inputs: unmatched, keyed, partitioned, partitions, load, window(column, type, lowest),
--         entity_filter(column, type), entity
-- makes: absent
{{! The keys that a full delivery or a window speaks for and lacks. }}
SELECT v._key_id
FROM {{unmatched}} v
LEFT JOIN (SELECT _key_id FROM {{keyed}} k) s ON s._key_id = v._key_id
WHERE s._key_id IS NULL
{{#partitioned}}
  AND {{>hash/partition}} IN (SELECT _partition FROM {{partitions}} WHERE _load = {{load}})
{{/partitioned}}
{{#window}}
  AND v.{{column}}{{>common/by_bytes}} >= COALESCE(CAST({{lowest}} AS {{type}}), v.{{column}})
{{#entity_filter}}
  AND v.{{column}} = CAST({{entity}} AS {{type}})
{{/entity_filter}}
{{/window}}

-- name: label
-- inputs: is_timed, is_reload, tracks_source, tracks_contract, contract, overwritten(column),
--         may_correct, ignored(column), at, keyed, prior, has_absences, absent, sifts_changes, repeats
-- makes: difference
-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,{{#is_timed}} s._at,{{/is_timed}}
           CASE WHEN s._deleted = TRUE THEN CASE WHEN v._key_id IS NOT NULL THEN 'removed' END
                WHEN v._key_id IS NULL THEN 'added'
                WHEN s._hash <> v._hash THEN 'changed'
{{#is_reload}}
                WHEN 1 = 1 THEN 'restarted'
{{/is_reload}}
{{#tracks_source}}
                WHEN v._source IS DISTINCT FROM {{>write/source}} THEN 'restarted'
{{/tracks_source}}
{{#tracks_contract}}
                WHEN v._contract IS DISTINCT FROM {{contract}} THEN 'restarted'
{{/tracks_contract}}
{{#overwritten}}
                WHEN s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/overwritten}}
{{#may_correct}}
{{#ignored}}
                WHEN v._valid_from = {{at}} AND s.{{column}} IS DISTINCT FROM v.{{column}} THEN 'refreshed'
{{/ignored}}
{{/may_correct}}
           END AS _change
    FROM {{keyed}} s
    LEFT JOIN {{prior}} v ON v._key_id = s._key_id
    WHERE s._good = TRUE
) labelled
WHERE _change IS NOT NULL
{{#has_absences}}
UNION ALL
SELECT _key_id, NULL, NULL, {{#is_timed}}{{at}}, {{/is_timed}}'removed' FROM {{absent}} absent
{{/has_absences}}
{{#sifts_changes}}
UNION ALL
SELECT _key_id, _place, _changed_version, 'changed' FROM {{repeats}} r WHERE _changed_version IS NOT NULL
{{/sifts_changes}}

-- name: count
-- inputs: difference
-- makes: counts
-- Count the difference.
SELECT COUNT(CASE WHEN _change = 'added' THEN 1 END) AS added,
       COUNT(CASE WHEN _change = 'changed' THEN 1 END) AS changed,
       COUNT(CASE WHEN _change = 'removed' THEN 1 END) AS removed,
       COUNT(CASE WHEN _change = 'refreshed' THEN 1 END) AS refreshed
FROM {{difference}}

-- name: as_statements
-- inputs: columns(column), at, load, contract, delivered_at, difference, stage
-- makes: statements
-- The difference as statements, for a delivery that is not simply the newest.
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, {{at}} AS _at,
       CASE WHEN d._change <> 'removed' THEN TRUE ELSE FALSE END AS _present,
       FALSE AS _void, s._hash, {{load}} AS _load,
       {{>write/source}} AS _source, {{contract}} AS _contract, s._line, s._place,
       {{delivered_at}} AS _delivered_at
FROM {{difference}} d
LEFT JOIN {{stage}} s ON s._place = d._place

-- name: row_times
-- inputs: keyed
-- makes: statements
{{! Of a timed delivery, as far as `span` and the events need them. }}
SELECT _key_id, _at, _delivered_at, _sequence FROM {{keyed}} k WHERE _good

-- name: absent_now
-- inputs: at, delivered_at, absent
-- makes: absences
{{! The next statement, for a delivery that is no batch. }}
SELECT _key_id, {{at}} AS _at, {{delivered_at}} AS _delivered_at FROM {{absent}} absent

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
    SELECT _partition, delivered_at,
           LEAD(delivered_at) OVER (PARTITION BY _partition ORDER BY delivered_at) AS _next_delivered_at,
           LEAD(stated_at) OVER (PARTITION BY _partition ORDER BY delivered_at) AS _next_at
    FROM scopes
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

-- name: statements
-- inputs: previous_full, load, has_row_times, sequenced, stage, keyed, skips_repeats, is_full,
--         has_absences, absences, sequence_spans_loads, has_events, columns(column), contract,
--         batched, events, corrects, corrected_load
-- makes: statements
-- What the input says about each key at each time.
WITH times AS (
    SELECT delivered_at, stated_at, LAG(delivered_at) OVER (ORDER BY delivered_at) AS previous,
           COALESCE(LAG(stated_at) OVER (ORDER BY delivered_at), {{#corrects}}(
               SELECT MAX(stated_at) FROM varve_meta.deliveries
               WHERE load_id = {{corrected_load}}
                 AND stated_at < (SELECT MIN(stated_at) FROM varve_meta.deliveries WHERE load_id = {{load}})
           ), {{/corrects}}{{previous_full}}) AS previous_full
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
    WHERE k._good = TRUE{{#skips_repeats}} AND r._key_id IS NULL{{/skips_repeats}}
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
{{/is_full}}
{{#has_absences}}
    UNION ALL
    SELECT _key_id, _at, _delivered_at, NULL, NULL, NULL FROM {{absences}}
{{/has_absences}}
),
winners AS (
    SELECT * FROM (
        SELECT x.*, ROW_NUMBER() OVER (
            PARTITION BY _key_id, _at
            ORDER BY {{#sequence_spans_loads}}_sequence DESC{{>diff/nulls_last}}, {{/sequence_spans_loads}}_delivered_at DESC,
                     _row_time DESC{{>diff/nulls_last}}{{#has_events}}, _place DESC{{/has_events}}) AS _rank
        FROM said x
    ) ranked
    WHERE _rank = 1
)
SELECT {{#columns}}s.{{column}}, {{/columns}}w._key_id, w._at,
       CASE WHEN s._deleted = FALSE THEN TRUE ELSE FALSE END AS _present,
       FALSE AS _void, s._hash, {{load}} AS _load,
       {{>write/source}} AS _source, {{contract}} AS _contract, s._line,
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
      AND l.undone_by IS NULL AND l.mode IN ('delta', 'window'))
{{/sequence_spans_loads}}

-- name: nulls_last
{{! Follows DESC. }}
 NULLS LAST

-- name: span
-- inputs: truncates, statements, truncations
{{^truncates}}
SELECT MIN(_at), MAX(_at) FROM {{statements}} s
{{/truncates}}
{{#truncates}}
SELECT MIN(_at), MAX(_at) FROM (SELECT _at FROM {{statements}} UNION ALL SELECT _at FROM {{truncations}}) s
{{/truncates}}
