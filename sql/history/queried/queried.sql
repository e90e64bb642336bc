-- A delivery that is a query on the warehouse's own engine. `fields` are the query's columns, and
-- `slots` the columns that the load reads. Each dialect supplies `json` and `hex_number`.

-- name: describe
-- inputs: query
{{! The line break ends a comment at the end of the query. }}
SELECT * FROM (
{{query}}
) AS asked WHERE FALSE

-- name: evaluate
-- inputs: fields(is_json, is_double, column, is_wide, type, is_cast, is_timestamp, instant,
--         number), cuts_finer_times, query
-- makes: queried
-- Run the query, once, and keep its rows in varve's types.
SELECT
{{#fields}}
       {{#is_json}}{{>queried/json}}{{/is_json}}{{!
     }}{{#is_double}}CASE WHEN {{column}} = 0 THEN 0 WHEN {{column}} IS NOT NULL THEN {{>queried/double}} END{{/is_double}}{{!
     }}{{#is_wide}}CAST({{>queried/trimmed}} AS {{type}}){{/is_wide}}{{!
     }}{{#is_cast}}{{>queried/fitted}}{{/is_cast}} AS {{column}},
{{#is_timestamp}}
       {{>queried/is_instant}} AS {{instant}},
{{/is_timestamp}}
{{/fields}}
       CASE WHEN FALSE THEN 0{{^cuts_finer_times}}{{#fields}}{{#is_timestamp}}
            WHEN {{>queried/in_utc}} <> CAST({{>queried/in_utc}} AS {{type}}) THEN {{number}}{{/is_timestamp}}{{/fields}}{{/cuts_finer_times}}
       END AS _rounded,
       ROW_NUMBER() OVER () AS _place
FROM (
{{query}}
) AS asked ({{#fields}}{{column}}{{^last}}, {{/last}}{{/fields}})

-- name: summary
-- inputs: halves(), fields(), queried
-- What tells this result from another, whatever the order of its rows.
SELECT MIN(_rounded), COUNT(*){{#halves}}, SUM(CAST({{>queried/hex_number}} AS DECIMAL(38, 0))){{/halves}}
FROM (
    SELECT _rounded, {{>queried/md5}} AS _digest
    FROM (SELECT _rounded, (''{{#fields}}{{>hash/append}}{{/fields}}) AS _encoding FROM {{queried}}) encoded
{{>queried/once}}
) hashed

-- name: count
-- inputs: queried
{{! The same without the digest. }}
SELECT MIN(_rounded), COUNT(*) FROM {{queried}}

-- name: doubtful
-- inputs: fields(column, is_timestamp, instant), queried
-- The rows that varve's reader has to validate.
SELECT _place{{#fields}}, {{column}}{{#is_timestamp}}, {{instant}}{{/is_timestamp}}{{/fields}}
FROM {{queried}}
WHERE {{>queried/doubt}}
ORDER BY _place

-- name: judged
-- inputs: slots(name), reader
-- makes: judged
{{! Those rows as the reader has validated and converted them. }}
SELECT {{#slots}}{{name}}, {{/slots}}_line, _problem, _record FROM {{reader}} AS judged

-- name: relation
-- inputs: slots(is_entity, entity_value, type, is_marker, is_text, spaces, column, markers(value),
--         is_cast, is_null, name), text_type, queried, has_judged, judged
{{! The result, with the columns that src/read/read.h describes. }}
(SELECT
{{#slots}}
        {{#is_entity}}CAST({{entity_value}} AS {{type}}){{/is_entity}}{{!
      }}{{#is_marker}}COALESCE({{#is_text}}COALESCE(TRIM(BOTH {{spaces}} FROM {{column}}), ''){{/is_text}}{{^is_text}}{{column}}{{/is_text}} IN ({{#markers}}{{value}}{{^last}}, {{/last}}{{/markers}}), FALSE){{/is_marker}}{{!
      }}{{#is_cast}}CAST({{>queried/value}} AS {{type}}){{/is_cast}}{{!
      }}{{#is_null}}CAST(NULL AS {{type}}){{/is_null}} AS {{name}},
{{/slots}}
        0 AS _part, _place AS _line, _place,
        CAST(NULL AS {{text_type}}) AS _problem, CAST(NULL AS {{text_type}}) AS _record
 FROM {{queried}} AS result
{{#has_judged}}
 WHERE NOT {{>queried/doubt}}
 UNION ALL
 SELECT {{#slots}}{{name}}, {{/slots}}0, _line, _line, _problem, _record FROM {{judged}}
{{/has_judged}}
)

-- name: fitted
-- inputs: is_timestamp, cuts_finer_times, type
{{! A cast would round a finer time. Its first 26 characters end with the microsecond. }}
{{#is_timestamp}}{{#cuts_finer_times}}CASE WHEN {{>queried/in_utc}} <> CAST({{>queried/in_utc}} AS {{type}}){{!
}} THEN CAST(SUBSTR(CAST({{>queried/in_utc}} AS VARCHAR), 1, 26) AS {{type}}) ELSE {{/cuts_finer_times}}{{/is_timestamp}}{{!
}}CAST({{>queried/in_utc}} AS {{type}}){{#is_timestamp}}{{#cuts_finer_times}} END{{/cuts_finer_times}}{{/is_timestamp}}

-- name: double
-- inputs: column, type
{{! By way of its text, so that the 32-bit 0.1 stays 0.1. }}
CAST(CAST({{column}} AS VARCHAR) AS {{type}})

-- name: trimmed
-- inputs: column
{{! A number too wide for a decimal, less the zeros at the end of its fraction. Here it has none. }}
{{column}}

-- name: in_utc
-- inputs: column
{{! A field, with a time moved to UTC where a cast would not do that. }}
{{column}}

-- name: is_instant
-- inputs: column
{{! Whether a time has an offset. }}
LOWER(typeof({{column}})) LIKE '% with time zone'

-- name: md5
md5(_encoding)

-- name: once
{{! What keeps the engine from hashing a row again for each use. }}

-- name: doubt
-- inputs: doubts_all, has_key, key_fields(column), slots(has_field, is_needed, column,
--         needs_reader, is_bounded, lowest, field_type, highest, loses_decimals, may_be_local,
--         instant, is_entity, entity_value)
{{! True of a row that may be bad, or that holds a value which only varve's reader converts. }}
COALESCE({{doubts_all}}
{{#has_key}}
    OR ({{#key_fields}}{{column}} IS NULL{{^last}} AND {{/last}}{{/key_fields}})
{{/has_key}}
{{#slots}}
{{#has_field}}
{{#is_needed}}
    OR {{column}} IS NULL
{{/is_needed}}
{{#needs_reader}}
    OR {{column}} IS NOT NULL
{{/needs_reader}}
{{#is_bounded}}
    OR {{>queried/value}} NOT BETWEEN CAST({{lowest}} AS {{field_type}}) AND CAST({{highest}} AS {{field_type}})
{{/is_bounded}}
{{#loses_decimals}}
    OR {{>queried/value}} <> {{>queried/truncated}}
{{/loses_decimals}}
{{#may_be_local}}
    OR NOT {{instant}}
{{/may_be_local}}
{{#is_entity}}
    OR {{column}} <> {{entity_value}}
{{/is_entity}}
{{/has_field}}
{{/slots}}
    , FALSE)

-- name: value
-- inputs: is_wide, column
{{! A field, with a wide number read back from its text. }}
{{#is_wide}}CAST({{column}} AS DECIMAL){{/is_wide}}{{^is_wide}}{{column}}{{/is_wide}}

-- name: truncated
-- inputs: scale
{{! The value without the decimals that its column has no room for. }}
trunc({{>queried/value}}, {{scale}})
