{{! A correction writes a version anew under its old _row_id, so the first such row tells its age. }}
SELECT {{>ask/shown_columns}},
       v._began_at AS {{dss_load}},
       v._place AS {{dss_sequence}},
       v._source AS {{dss_source}},
       v._hash AS {{dss_hash}},
       CASE WHEN v._version = 1 THEN TIMESTAMP '0001-01-01 00:00:00'
            ELSE v._valid_from END AS {{dss_start}},
       coalesce({{>styles/last_moment}},
                TIMESTAMP '9999-12-31 00:00:00') AS {{dss_end}},
       CASE WHEN v._valid_to IS NULL THEN 'Y' ELSE 'N' END AS {{dss_current}},
       v._version AS {{dss_version}},
       creator.loaded_at AS {{dss_create}},
       updater.loaded_at AS {{dss_update}}
FROM (
    {{>styles/versions}}
) AS v
JOIN (
    SELECT _row_id, min(_created) AS _created FROM {{versions}} GROUP BY _row_id
) AS original ON original._row_id = v._row_id
LEFT JOIN varve_meta.loads AS creator ON creator.load_id = original._created
LEFT JOIN varve_meta.loads AS updater ON updater.load_id = coalesce(v._closed, v._created)
