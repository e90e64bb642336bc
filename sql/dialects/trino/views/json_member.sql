'"' || regexp_replace({{member}}, {{>views/json_escapes}}) || '"'
