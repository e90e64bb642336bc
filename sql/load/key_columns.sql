{{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}
