{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       CAST({{>styles/from_utc}}v._arrived_at{{>styles/in_zone}} AS DATE) AS {{arc_arrival}},
{{#is_tracker}}
       CAST({{>styles/from_utc}}v._valid_to{{>styles/in_zone}} AS DATE) AS {{arc_departed}},
       CAST({{>styles/from_utc}}v._valid_from{{>styles/in_zone}} AS DATE) AS {{arc_start}},
       coalesce(CAST({{>styles/from_utc}}v._valid_to{{>styles/in_zone}} AS DATE), DATE '2999-12-31') AS {{arc_end}},
       CASE WHEN v._valid_to IS NULL THEN 'Y' ELSE 'N' END AS {{arc_current}},
       v._version AS {{arc_version}},
{{/is_tracker}}
       coalesce(v._ended_at, v._refreshed_at, v._began_at) AS {{arc_update}}
FROM ended AS v
{{#last_only}}
WHERE v._is_last
{{/last_only}}
