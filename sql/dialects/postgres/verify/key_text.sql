{{! concat_ws takes at most 100 arguments. }}
{{#key}}coalesce({{>common/as_text}}, 'NULL'){{^last}} || ', ' || {{/last}}{{/key}}
