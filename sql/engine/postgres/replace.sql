-- PostgreSQL's table functions. Objects are dropped with their dependants: see dependants.sql.
-- dialect: postgres

-- name: create_function
-- inputs: replaces, object, times(time), is_difference, shown(name, type), body
{{! One STABLE query in SQL, which the planner inlines. }}
CREATE {{#replaces}}OR REPLACE {{/replaces}}FUNCTION {{object}}({{#times}}{{time}} TIMESTAMP{{^last}}, {{/last}}{{/times}})
RETURNS TABLE ({{#is_difference}}_change TEXT, _changed TEXT, {{/is_difference}}{{#shown}}{{name}} {{type}}{{^last}}, {{/last}}{{/shown}})
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
{{body}};
END
