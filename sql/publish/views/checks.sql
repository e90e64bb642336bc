-- name: count
SELECT COUNT(*)
{{>checks/failing}}

-- name: create_evaluator
{{! Makes what failing.sql calls, where it needs anything. }}

-- name: failing
FROM ({{>checks/rows}}) AS checked
WHERE NOT {{>checks/outcome}}

-- name: outcome
-- inputs: condition
{{! A value on which the condition raises an error gives NULL. }}
TRY(({{condition}}))

-- name: parse
-- inputs: condition
{{! An unused WITH query is parsed, but its columns are not looked up. }}
WITH unused AS (SELECT ({{condition}}))
SELECT TRUE LIMIT 0

-- name: probe
-- inputs: condition
{{! The WHERE clause refuses aggregates and window functions. }}
SELECT ({{condition}})
FROM ({{>checks/rows}}) AS checked
WHERE NOT {{>checks/outcome}}
LIMIT 0

-- name: rows
-- inputs: versions
{{! The current rows as a condition sees them. }}
SELECT {{>ask/shown_columns}}, v._load, v._source, v._line
FROM {{versions}} AS v
WHERE v._retired IS NULL AND v._valid_to IS NULL

-- name: value
-- inputs: is_double, column
{{! A value's text in _record, with a double exactly as DuckDB's CAST gives it. }}
{{^is_double}}{{>common/as_text}}{{/is_double}}{{!
}}{{#is_double}}CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-4 AND abs({{column}}) < 1e16) THEN {{>views/plain_double}}
     ELSE replace(lower({{>views/exponent_double}}), 'infinity', 'inf') END{{/is_double}}
