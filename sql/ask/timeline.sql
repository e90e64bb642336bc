{{! Every version, as users see it. }}
SELECT {{>ask/shown_columns}},
       v._valid_from, v._valid_to, v._valid_to IS NULL AS _is_current, v._version, v._row_id,
       v._key_id, v._hash, v._load, v._source, v._line
FROM (
    {{>ask/versions}}
) AS v
