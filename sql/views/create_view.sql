CREATE {{#replaces}}OR REPLACE {{/replaces}}VIEW {{object}} AS
{{body}}
