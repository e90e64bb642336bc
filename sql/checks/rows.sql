{{! The current rows as a condition sees them. }}
SELECT {{>ask/shown_columns}}, v._load, v._source, v._line
FROM {{versions}} AS v
WHERE v._retired IS NULL AND v._valid_to IS NULL
