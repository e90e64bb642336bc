CREATE {{#replaces}}OR REPLACE {{/replaces}}MACRO {{object}}({{parameters}}) AS TABLE
{{body}}
