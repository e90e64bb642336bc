{{! The result, with the columns that src/read/input.h describes. }}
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
