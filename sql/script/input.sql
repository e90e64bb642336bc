{{! The stage table in the shape of src/read/input.h. }}
(
    SELECT typed.*, 0 AS _part, CAST(NULL AS BIGINT) AS _line, CAST(NULL AS {{text_type}}) AS _record,
           CASE WHEN {{#key}}{{column}} IS NULL{{^last}} AND {{/last}}{{/key}} THEN 'the key is empty'
{{#has_row_times}}
                WHEN _row_time IS NULL THEN 'the time is empty'
{{/has_row_times}}
{{#sequenced}}
                WHEN _sequence IS NULL THEN 'the sequence number is empty'
{{/sequenced}}
{{#required}}
                WHEN {{column}} IS NULL{{#marked}} AND _deleted = FALSE{{/marked}} THEN {{label}} || ' is empty, but it is required'
{{/required}}
                {{>script/odd_key}}
           END AS _problem
    FROM (
        SELECT
{{#columns}}
            CAST(s.{{name}} AS {{type}}) AS {{column}},
{{/columns}}
{{#has_row_times}}
            CAST(s.{{time_column}} AS TIMESTAMP(6)) AS _row_time,
{{/has_row_times}}
{{#sequenced}}
            CAST(s.{{sequence_column}} AS DECIMAL(38, 9)) AS _sequence,
{{/sequenced}}
{{#marker}}
            CASE WHEN {{#is_text}}COALESCE(TRIM(CAST(s.{{name}} AS {{type}})), ''){{/is_text}}{{^is_text}}CAST(s.{{name}} AS {{type}}){{/is_text}}{{>script/exactly}}
                      IN ({{#marker_values}}CAST({{value}} AS {{type}}){{^last}}, {{/last}}{{/marker_values}})
                 THEN TRUE ELSE FALSE END AS _deleted,
{{/marker}}
            ROW_NUMBER() OVER ({{>script/any_order}}) AS _place
        FROM {{stage_table}} s
    ) typed
)
