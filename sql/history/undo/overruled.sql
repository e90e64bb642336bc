-- What a load said is the timeline as known at that load, and an undo needs it where a later load
-- overruled it. A prune or a rebuild forgets what was known. So it first keeps each statement that
-- differs from the timeline as a row of its own: see "Remnants" in docs/internals/storage.md.

-- name: contested
-- inputs: versions, ranges, has_partition, keys, partitions
-- makes: heirs
-- The loads that a later one overruled for a key and time, where that may have changed a value.
WITH relevant AS (
    {{>coverage/standing}}
      AND d.scope <> 'events'
),
row_times AS (
    {{>undo/row_times}}
),
moments AS (
    SELECT DISTINCT _key_id, _at, {{>coverage/bucket}} AS _bucket
    FROM (
        SELECT _key_id, _valid_from AS _at FROM {{versions}}
        UNION ALL
        SELECT _key_id, _valid_to FROM {{versions}}
    ) boundaries
    WHERE _at IN (
        SELECT _at
        FROM (SELECT stated_at AS _at, load_id AS _load FROM relevant
              UNION ALL
              SELECT _at, _load FROM row_times) spoken
        GROUP BY _at
        HAVING MIN(_load) < MAX(_load))
),
offers AS (
    SELECT m._key_id, m._at, m._bucket, d.load_id AS _load, d.delivered_at AS _delivered_at, d.scope
    FROM moments m
    JOIN relevant d ON d.stated_at = m._at
),
speakers AS (
    SELECT _key_id, _at, _load
    FROM (
        SELECT * FROM offers WHERE scope = 'all'
        UNION ALL
        SELECT o.*
        FROM offers o
        JOIN {{ranges}} r
          ON r._load = o._load AND r._delivered_at = o._delivered_at AND r._bucket = o._bucket
         AND o._key_id BETWEEN r._first_id AND r._last_id
{{#has_partition}}
        UNION ALL
        SELECT o.*
        FROM offers o
        JOIN (SELECT _key_id, {{>hash/partition}} AS _partition FROM {{keys}}) k ON k._key_id = o._key_id
        JOIN {{partitions}} p
          ON p._partition = k._partition AND p._load = o._load AND p._delivered_at = o._delivered_at
{{/has_partition}}
    ) c
    WHERE {{>coverage/not_spared}}
    UNION
    SELECT e._key_id, e._at, e._load
    FROM row_times e
    JOIN moments m ON m._key_id = e._key_id AND m._at = e._at
)
SELECT _key_id, _at, _load
FROM (SELECT s.*, MAX(_load) OVER (PARTITION BY _key_id, _at) AS _last FROM speakers s) ranked
WHERE _load < _last

-- name: said
-- inputs: columns(column, is_key), empty_digest, versions, keys, untracked(column), tracks_source,
--         tracks_contract
-- makes: overruled
-- What they said, where the timeline says otherwise.
SELECT {{#columns}}{{#is_key}}i{{/is_key}}{{^is_key}}k{{/is_key}}.{{column}}, {{/columns}}h._key_id, h._at, h._load,
       k._key_id IS NOT NULL AS _present, COALESCE(k._hash, {{empty_digest}}) AS _hash, k._source, k._contract,
       CASE WHEN k._load = h._load AND k._valid_from = h._at THEN k._line END AS _line,
       CASE WHEN k._load = h._load AND k._valid_from = h._at THEN k._place END AS _place,
       k._load AS _began_by
{{>undo/heirs_with_rows}}
JOIN {{keys}} i ON i._key_id = h._key_id
LEFT JOIN {{versions}} v
  ON v._key_id = h._key_id AND v._retired IS NULL AND v._valid_from <= h._at
 AND (v._valid_to IS NULL OR v._valid_to > h._at)
WHERE v._hash IS DISTINCT FROM k._hash
{{#untracked}}
   OR v.{{column}} IS DISTINCT FROM k.{{column}}
{{/untracked}}
{{#tracks_source}}
   OR v._source IS DISTINCT FROM k._source
{{/tracks_source}}
{{#tracks_contract}}
   OR v._contract IS DISTINCT FROM k._contract
{{/tracks_contract}}

-- name: forget
-- inputs: versions
DELETE FROM {{versions}} WHERE _version = 0

-- name: keep
-- inputs: versions, columns(column), overruled
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _pinned, _created, _retired)
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, 0, 0, _at, CASE WHEN NOT _present THEN _at END, _hash,
       COALESCE(_began_by, _load), _source, _contract, _line, _place, FALSE, _load, _load
FROM {{overruled}}
