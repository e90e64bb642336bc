{{! A chain of || would nest too deeply for a wide table. }}
concat_ws(','{{#shown}}, COALESCE(CAST({{name}} AS {{text_type}}), ''){{/shown}})
