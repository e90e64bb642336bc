-- Staging. Every way of it, here and in sieve.sql, leaves the same relations for the later steps:
--
--   stage       The rows that may differ from the table. Its columns are those of `row`, below.
--   unmatched   The keys that are alive and that no row repeated: _key_id, the partition columns.
--
-- and two to look things up in, which may have more rows than they must:
--
--   prior       The staged keys' versions in `held`: _key_id, _version, _hash, and whatever else
--               diff/label compares.
--   known       The staged keys' ids, once they have one: the key, _key_id.

-- name: open_versions
-- inputs: versions
-- makes: held
{{! The versions that hold at the time of the newest delivery. }}
SELECT * FROM {{versions}} WHERE _retired IS NULL AND _valid_to IS NULL

-- name: versions_at
-- inputs: versions, at
-- makes: held
{{! The same for a delivery of any time. }}
SELECT * FROM {{versions}}
WHERE _retired IS NULL AND _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})

-- name: whole
-- inputs: input
-- makes: stage
-- Stage the delivery, with each row's hash.
SELECT {{>stage/row}}
FROM {{input}} AS delivered

-- name: insert_unchecked
-- inputs: columns(column), input
-- A first load goes straight from the input into the versions, and is checked there.
-- Version 0 marks a row that does not belong.
{{>write/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}s._place, s._place,
       CASE WHEN {{>stage/is_first_version}} THEN 1 ELSE 0 END,
       {{>write/new_version}}
FROM (
    SELECT {{>stage/row}}
    FROM {{input}} AS delivered
) s

-- name: is_first_version
-- inputs: is_timed, is_full, at
{{! Whether the row `s` of a first load begins a version that holds at the delivery's time. }}
s._problem IS NULL AND NOT s._deleted{{#is_timed}}{{^is_full}} AND s._row_time <= {{at}}{{/is_full}}{{/is_timed}}

-- name: inserted
-- inputs: columns(column), composite, is_timed, text_type, versions
-- makes: stage
SELECT {{#columns}}{{column}}, {{/columns}}{{#composite}}{{>hash/key}} AS _key, {{/composite}}_place, _delivered_at,
       {{#is_timed}}_valid_from AS _row_time, {{/is_timed}}CAST(NULL AS {{text_type}}) AS _problem
FROM {{versions}}

-- name: count_misfits
-- inputs: versions
SELECT COUNT(*) FROM {{versions}} WHERE _version = 0

-- name: take_back
-- inputs: versions
DELETE FROM {{versions}}

-- name: sift
-- inputs: columns(column), composite, sequenced, has_fingerprints, sifts_changes, input, match,
--         overwritten(column), held, keeps_sample
-- makes: sifted
-- Read the delivery. Of a row that only repeats the version that holds, keep just the key's id.
{{! With `sifts_changes`, also of one that changes it, unless it is of the sample. }}
SELECT v._key_id AS _matched,
{{#sifts_changes}}
       CASE WHEN v._hash <> s._hash THEN v._version END AS _changed_version,
{{/sifts_changes}}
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
       s._delivered_at, s._deleted, s._part, s._line, s._place, s._problem, s._record{{#has_fingerprints}}, s._fingerprint{{/has_fingerprints}}
FROM (
    SELECT {{>stage/row}}
    FROM {{input}} AS delivered
) s
LEFT JOIN (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _hash{{#sifts_changes}}, _version{{/sifts_changes}}{{#overwritten}}, {{column}}{{/overwritten}}
    FROM {{held}} held{{#keeps_sample}} WHERE NOT {{>notices/is_sampled}}{{/keeps_sample}}
{{#sifts_changes}}
) v ON v.{{match}} = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s.{{match}} END
{{/sifts_changes}}
{{^sifts_changes}}
) v ON v.{{match}} = s.{{match}}
   AND v._hash = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s._hash END
{{/sifts_changes}}
{{#overwritten}}
   AND v.{{column}} IS NOT DISTINCT FROM s.{{column}}
{{/overwritten}}

-- name: count_matched
-- inputs: sifted
SELECT COUNT(_matched) FROM {{sifted}}

-- name: sifted_repeats
-- inputs: has_fingerprints, sifts_changes, sifted
-- makes: repeats
SELECT _matched AS _key_id{{#has_fingerprints}}, _fingerprint{{/has_fingerprints}}{{#sifts_changes}}, _place, _changed_version{{/sifts_changes}}
FROM {{sifted}} WHERE _matched IS NOT NULL

-- name: sifted_rows
-- inputs: sifted
-- makes: stage
SELECT * FROM {{sifted}} s WHERE _matched IS NULL

-- name: drop_matched
-- inputs: stage
DELETE FROM {{stage}} WHERE _matched IS NOT NULL

-- name: sifted_unmatched
-- inputs: partition(column), held
-- makes: unmatched
-- The versions that hold and that no row matched, once the matched ones are marked.
SELECT _key_id{{#partition}}, {{column}}{{/partition}}
FROM {{held}} v
WHERE NOT {{>sieve/is_marked}}

-- name: sifted_twice
-- inputs: matched_rows, unmatched, held, keys, stage, match
-- Above 0 if a key that was sifted out is in the delivery more than once: either more rows matched
-- than versions were matched, or a staged row has such a key.
SELECT {{matched_rows}} + (SELECT COUNT(*) FROM {{unmatched}}) - (SELECT COUNT(*) FROM {{held}} held)
     + (SELECT COUNT(*) FROM {{keys}} k
        WHERE {{>sieve/is_marked}} AND {{match}} IN (SELECT {{match}} FROM {{stage}} s))

-- name: deliver
-- inputs: input
-- makes: delivered
-- Bring the whole delivery to a server, to sift it there.
SELECT {{>stage/row}}
FROM {{input}} AS delivered

-- name: unpaired
-- inputs: partition(column, number), delivered, held, key(column), overwritten(column)
-- makes: unpaired
-- The rows that do not repeat the version that holds, and the versions that no row repeats.
SELECT s.*, v._key_id AS _unmatched{{#partition}}, v.{{column}} AS _held_{{number}}{{/partition}}
FROM {{delivered}} s
FULL JOIN {{held}} v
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

-- name: paired_twice
-- inputs: matched_rows, unmatched, held, stage, keys, match
-- As sifted_twice.
SELECT {{matched_rows}} + (SELECT COUNT(*) FROM {{unmatched}})
     - (SELECT COUNT(*) FROM {{held}} held)
     + (SELECT COUNT(*)
        FROM {{stage}} s
        JOIN {{keys}} k ON k.{{match}} = s.{{match}}
        JOIN {{held}} v ON v._key_id = k._key_id
        WHERE NOT EXISTS (SELECT 1 FROM {{unmatched}} u WHERE u._key_id = v._key_id))

-- name: others_twice
-- inputs: matched_rows, unmatched_keys, others, held
-- The same, where the staged keys without an unmatched version have been looked up.
SELECT {{matched_rows}} + {{unmatched_keys}} - COUNT(*) + COUNT(o._key_id)
FROM {{held}} v
LEFT JOIN {{others}} o ON o._key_id = v._key_id

-- name: paired_repeats
-- inputs: has_fingerprints, delivered, keys, match, unpaired
-- makes: repeats
SELECT k._key_id{{#has_fingerprints}}, s._fingerprint{{/has_fingerprints}}
FROM {{delivered}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
WHERE NOT EXISTS (SELECT 1 FROM {{unpaired}} u WHERE u._place = s._place)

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

-- name: drop_earlier_batches
-- inputs: stage, delivered_at
-- Each overwrite wipes the one before it, so only the last batch counts.
DELETE FROM {{stage}} WHERE _delivered_at < {{delivered_at}}

-- name: row
-- inputs: columns(column), composite, batched, delivered_at, has_row_times, sequenced, has_events,
--         may_fill, marked, has_fingerprints
{{! A row of the input (src/read/read.h) as it is staged. _place counts through the delivery. }}
{{#columns}}{{column}}, {{/columns}}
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
{{#has_events}}
       _event,
{{/has_events}}
{{#may_fill}}
       _unchanged,
{{/may_fill}}
       {{#marked}}COALESCE(_deleted, FALSE){{/marked}}{{^marked}}FALSE{{/marked}} AS _deleted,
       _part, _line, _place, _problem, _record{{#has_fingerprints}}, _fingerprint{{/has_fingerprints}}
