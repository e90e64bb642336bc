concat_ws(', '{{#key}}, coalesce({{>common/as_text}}, 'NULL'){{/key}})
