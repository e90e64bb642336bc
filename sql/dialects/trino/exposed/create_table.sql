CREATE {{#replaces}}OR REPLACE {{/replaces}}TABLE {{object}} AS
{{body}}
