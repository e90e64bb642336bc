{{! The same text as DuckDB's json_object gives. }}
'{'
{{#json_key}}
    || {{>views/json_member}} || ':' || coalesce({{>views/json_value}}, 'null'){{^last}} || ','{{/last}}
{{/json_key}}
    || '}'
