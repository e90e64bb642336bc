-- A table's checks, and the view T_errors, which has the rejected rows and those that fail a check.
-- `count` must count the rows that `errors` shows.

-- name: parse
-- inputs: condition
{{! An unused WITH query is parsed, but its columns are not looked up. }}
WITH unused AS (SELECT ({{condition}}))
SELECT TRUE LIMIT 0

-- name: probe
-- inputs: condition, versions
{{! The WHERE clause refuses aggregates and window functions. }}
SELECT ({{condition}})
FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line
FROM {{versions}} AS v
WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
WHERE NOT {{>checks/outcome}}
LIMIT 0

-- name: create_evaluator
{{! Makes what `errors` and `count` call, where they need anything. }}

-- name: errors
-- inputs: rejects, checks(reason), versions
SELECT _load, _source, _line, _reason, _record
FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
{{#checks}}
UNION ALL
SELECT _load, _source, _line, {{reason}}, {{>checks/record}}
FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line
FROM {{versions}} AS v
WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
WHERE NOT {{>checks/outcome}}
{{/checks}}

-- name: count
-- inputs: versions
SELECT COUNT(*)
FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line
FROM {{versions}} AS v
WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
WHERE NOT {{>checks/outcome}}

-- name: outcome
-- inputs: condition
{{! A value on which the condition raises an error gives NULL. }}
TRY(({{condition}}))

-- name: value
-- inputs: is_double, column
{{! A value's text in _record, with a double exactly as DuckDB's CAST gives it. }}
{{^is_double}}{{>common/as_text}}{{/is_double}}{{!
}}{{#is_double}}CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-4 AND abs({{column}}) < 1e16) THEN {{>views/plain_double}}
     ELSE replace(lower({{>views/exponent_double}}), 'infinity', 'inf') END{{/is_double}}
