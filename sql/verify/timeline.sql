{{! Each version against its predecessor. Reports the first thing that is wrong with it. }}
SELECT _check, _key_id,
       'version ' || CAST(_version AS VARCHAR) || ', number ' || CAST(place AS VARCHAR)
       || ' in time order, runs from ' || {{>verify/start}}
       || coalesce(' to ' || {{>verify/end}}, ' on') AS _detail
FROM (
    SELECT _key_id, _version, _valid_from, _valid_to, row_number() OVER timeline AS place,
           CASE
           WHEN _valid_to <= _valid_from THEN 'empty version'
           WHEN row_number() OVER timeline > 1 AND lag(_valid_to) OVER timeline IS NULL
               THEN CASE WHEN _valid_to IS NULL THEN 'several open versions' ELSE 'overlap' END
           WHEN lag(_valid_to) OVER timeline > _valid_from THEN 'overlap'
           WHEN _version <> row_number() OVER timeline THEN 'version number'
           WHEN NOT _pinned
                AND lag(_valid_to) OVER timeline = _valid_from
{{#tracks_source}}
                AND lag(_source) OVER timeline IS NOT DISTINCT FROM _source
{{/tracks_source}}
{{#tracks_contract}}
                AND lag(_contract) OVER timeline IS NOT DISTINCT FROM _contract
{{/tracks_contract}}
                AND lag(_hash) OVER timeline = _hash THEN 'equal neighbours'
           END AS _check
    FROM {{versions}}
    WHERE _retired IS NULL
    WINDOW timeline AS (PARTITION BY _key_id ORDER BY _valid_from, _version)
) AS judged
WHERE _check IS NOT NULL
