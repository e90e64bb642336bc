CREATE UNIQUE INDEX {{index}} ON {{object}} ({{#key}}{{name}}{{^last}}, {{/last}}{{/key}})
