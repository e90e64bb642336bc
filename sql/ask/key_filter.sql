{{! Keeps the rows of `v` that have the wanted key, if one is wanted. }}
{{#wanted_key}}
{{#first}}WHERE{{/first}}{{^first}}  AND{{/first}} v.{{column}}
{{#is_null}}
      IS NULL
{{/is_null}}
{{^is_null}}
      {{#is_double}}IS NOT DISTINCT FROM{{/is_double}}{{^is_double}}={{/is_double}} {{>ask/key_value}}
{{/is_null}}
{{/wanted_key}}
