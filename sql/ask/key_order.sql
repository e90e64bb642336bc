{{#key}}v.{{column}} NULLS LAST{{^last}}, {{/last}}{{/key}}
