CREATE OR REPLACE TABLE cells ({{#columns}}{{column}} VARCHAR{{^last}}, {{/last}}{{/columns}})
