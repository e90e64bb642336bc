-- The versions that should exist, each with what it takes to get there from the stored row.
-- One that resumes takes its provenance from the delivery that covers its start.
SELECT
{{#columns}}
       {{>restate/value}} AS {{column}},
{{/columns}}
       r._key_id, r._valid_from, r._valid_to, r._version, r._hash, r._delivered_at,
       r._refreshed_at, r._pinned,
       CASE WHEN r._is_new THEN s._load ELSE COALESCE(l.load_id, o._load) END AS _load,
       CASE WHEN l.load_id IS NULL OR {{tracks_source}} THEN r._source ELSE l.source END AS _source,
       CASE WHEN l.load_id IS NULL OR {{tracks_contract}} THEN r._contract ELSE l.contract END AS _contract,
       CASE WHEN r._is_new THEN s._line WHEN l.load_id IS NULL THEN o._line END AS _line,
       CASE WHEN r._is_new THEN s._place WHEN l.load_id IS NULL THEN o._place END AS _place,
       CASE WHEN o._valid_from = r._valid_from AND o._version = r._version AND o._hash = r._hash
             AND o._pinned = r._pinned AND o._load <> {{withdrawn}}
{{#tracks_source}}
             AND o._source IS NOT DISTINCT FROM r._source
{{/tracks_source}}
{{#tracks_contract}}
             AND o._contract IS NOT DISTINCT FROM r._contract
{{/tracks_contract}}
{{#untracked}}
             AND o.{{column}} IS NOT DISTINCT FROM {{>restate/value}}
{{/untracked}}
            THEN CASE WHEN o._valid_to IS NOT DISTINCT FROM r._valid_to THEN 'keep'
                      WHEN o._valid_to IS NULL THEN 'close' ELSE 'write' END
            ELSE 'write' END AS _action
FROM {{runs}} r
LEFT JOIN {{statements}} s ON s._key_id = r._key_id AND s._at = r._valid_from
LEFT JOIN {{old}} o ON o._key_id = r._key_id AND o._valid_from = r._old_start
{{#has_overwritten}}
LEFT JOIN {{statements}} ls ON ls._key_id = r._key_id AND ls._at = r._last
LEFT JOIN {{old}} lo ON lo._key_id = r._key_id AND lo._valid_from = r._last_old_start
{{/has_overwritten}}
LEFT JOIN varve_meta.loads l
  ON l.load_id = CASE WHEN NOT r._is_new AND r._old_start < r._valid_from THEN r._covering_load END
