{{#key}}v.{{column}} IS NOT DISTINCT FROM kept.{{name}}{{^last}} AND {{/last}}{{/key}}
