{{! Every version, as users see it. }}
SELECT {{>ask/shown_columns}},
       v._valid_from, v._valid_to, CASE WHEN v._valid_to IS NULL THEN TRUE ELSE FALSE END AS _is_current, v._version, v._row_id,
       v._key_id, v._hash, v._load, v._source, v._line
FROM (
    {{>ask/versions}}
) AS v
