CREATE {{#replaces}}OR REPLACE {{/replaces}}MACRO {{object}}({{#times}}{{time}}{{^last}}, {{/last}}{{/times}}) AS TABLE
{{body}}
