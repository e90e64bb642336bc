{{#key}}v.{{column}}{{>common/by_bytes}} NULLS LAST{{^last}}, {{/last}}{{/key}}
