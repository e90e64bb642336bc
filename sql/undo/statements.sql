-- State again what the heir said, which is the timeline at that time as known at its load. Where
-- there is no heir, withdraw the boundary, so that what held before goes on.
WITH restated AS (
    SELECT {{#columns}}k.{{column}}, {{/columns}}h._key_id, h._at, k._key_id IS NOT NULL AS _present,
           k._hash, h._load,
           {{#tracks_source}}k._source{{/tracks_source}}{{^tracks_source}}CASE WHEN k._load = h._load THEN k._source ELSE l.source END{{/tracks_source}} AS _source,
           {{#tracks_contract}}k._contract{{/tracks_contract}}{{^tracks_contract}}l.contract{{/tracks_contract}} AS _contract,
           CASE WHEN k._load = h._load AND k._valid_from = h._at THEN k._line END AS _line,
           CASE WHEN k._load = h._load AND k._valid_from = h._at THEN k._place END AS _place,
           h._delivered_at
    FROM {{heirs}} h
    JOIN varve_meta.loads l ON l.load_id = h._load
    LEFT JOIN {{versions}} k
      ON k._key_id = h._key_id AND k._created <= h._load
     AND COALESCE(k._retired, {{load}}) > h._load AND k._valid_from <= h._at
     AND (k._valid_to IS NULL OR k._valid_to > h._at OR k._closed > h._load)
),
boundaries AS (
    SELECT _key_id, _valid_from AS _at FROM {{versions}}
    WHERE _retired IS NULL AND _valid_from IN ({{>undo/times}})
    UNION
    SELECT _key_id, _valid_to FROM {{versions}}
    WHERE _retired IS NULL AND _valid_to IN ({{>undo/times}})
)
SELECT {{#columns}}r.{{column}}, {{/columns}}r._key_id, r._at, r._present, FALSE AS _void, r._hash,
       r._load, r._source, r._contract, r._line, r._place, r._delivered_at
FROM restated r
LEFT JOIN {{versions}} v
  ON v._key_id = r._key_id AND v._retired IS NULL AND v._valid_from <= r._at
 AND (v._valid_to IS NULL OR v._valid_to > r._at)
WHERE v._hash IS DISTINCT FROM r._hash
   OR (v._valid_from = r._at AND (v._load = {{withdrawn}} OR v._pinned))
{{#tracks_source}}
   OR v._source IS DISTINCT FROM r._source
{{/tracks_source}}
{{#tracks_contract}}
   OR v._contract IS DISTINCT FROM r._contract
{{/tracks_contract}}
UNION ALL
SELECT {{#columns}}NULL, {{/columns}}b._key_id, b._at, FALSE, TRUE, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM boundaries b
WHERE NOT EXISTS (SELECT 1 FROM {{heirs}} h WHERE h._key_id = b._key_id AND h._at = b._at)
