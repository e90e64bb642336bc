UPDATE {{keys}} SET {{#leaving}}{{column}} = NULL{{^last}}, {{/last}}{{/leaving}}
