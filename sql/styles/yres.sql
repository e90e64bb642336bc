{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       v._row_id AS {{yres_row_id}},
       v._began_at AS {{yres_date}},
       coalesce(v._ended_at, TIMESTAMP '2999-01-01 00:00:00') AS {{yres_end_date}},
       v._key_hash AS {{yres_key_hash}},
       v._hash AS {{yres_row_hash}},
       CASE WHEN v._previous_end = v._valid_from THEN 'D' ELSE 'N' END AS {{yres_delta}},
       CASE WHEN v._valid_to IS NULL THEN 1 ELSE 0 END AS {{yres_is_current}}
FROM ended AS v
