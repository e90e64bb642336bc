{{! The value comes back unchanged from the new type. }}
(NOT {{loses_all}}
 AND TRY_CAST(TRY_CAST({{column}} AS {{type}}) AS {{old_type}}) IS NOT DISTINCT FROM {{column}}
{{#is_json}}
 AND json_valid(CAST({{column}} AS VARCHAR))
{{/is_json}}
)
