{{! Arrays are equal even where they hold NULL, and unlike IS NOT DISTINCT FROM allow a hash join. }}
{{#composite}}{{#key}}ARRAY[v.{{column}}] = ARRAY[kept.{{name}}]{{^last}} AND {{/last}}{{/key}}{{/composite}}{{!
}}{{^composite}}{{#key}}v.{{column}} = kept.{{name}}{{/key}}{{/composite}}
