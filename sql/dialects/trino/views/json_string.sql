'"' || regexp_replace({{column}}, {{>views/json_escapes}}) || '"'
