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
