CREATE TABLE cells ({{#columns}}{{column}} VARCHAR{{^last}}, {{/last}}{{/columns}})
