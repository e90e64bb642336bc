{{>engine/drop_work_table}};
CREATE TEMP TABLE {{table}} ({{#columns}}{{column}} {{type}}{{^last}}, {{/last}}{{/columns}})
