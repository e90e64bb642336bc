{{! In ORDER BY, Trino takes `v` for the result's column of that name, if there is one. }}
{{#key}}{{#has_column_v}}{{name}}{{/has_column_v}}{{^has_column_v}}v.{{column}}{{/has_column_v}} NULLS LAST{{^last}}, {{/last}}{{/key}}
