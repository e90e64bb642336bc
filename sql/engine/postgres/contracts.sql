-- Contracts on PostgreSQL, where a bound view tells what a rule reaches for.
-- dialect: postgres

-- name: unstable_functions
{{! The names that are unstable whatever their arguments. bound_references finds the others. }}
SELECT lower(p.proname)
FROM pg_proc p
WHERE pg_function_is_visible(p.oid)
GROUP BY 1
HAVING bool_and({{>contracts/is_unstable}})

-- name: marked
-- inputs: mark
{{! The views that carry the mark. }}
SELECT n.nspname, c.relname
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'v' AND n.nspname LIKE 'pub%' AND obj_description(c.oid, 'pg_class') = {{mark}}

-- name: create_probe
-- inputs: query
{{! A view keeps its query as the server has bound it. }}
CREATE TEMPORARY VIEW varve_probe AS
SELECT 1 FROM (
{{query}}
) AS probed

-- name: bound_references
-- inputs: statement
{{! What the view of create_probe must not reach for: a kind and a name each. pg_depend leaves out
    built-in functions, so they are taken from the stored tree, with those behind operators and
    casts. }}
WITH probe AS (
    SELECT ev_class, CAST(ev_action AS text) AS tree, pg_get_viewdef(ev_class) AS definition,
           CAST('''\s*(now|today|tomorrow|yesterday)\M' AS text) AS moment
    FROM pg_rewrite
    WHERE ev_class = CAST('pg_temp.varve_probe' AS regclass)
)
SELECT 'unstable', CAST(p.proname AS text)
FROM probe
CROSS JOIN regexp_matches(tree, ':(?:funcid|opfuncid|aggfnoid|winfnoid) (\d+)', 'g') AS called (id)
JOIN pg_proc p ON p.oid = CAST(called.id[1] AS oid)
WHERE {{>contracts/is_unstable}}
UNION ALL
SELECT 'unstable', 'a value of the session' FROM probe WHERE strpos(tree, '{SQLVALUEFUNCTION ') > 0
UNION ALL
{{! As a time, such a literal is replaced by its value while the query is bound. }}
SELECT 'unstable', 'a time such as ''now'' or ''today'''
FROM probe
WHERE (SELECT count(*) FROM regexp_matches({{statement}}, moment, 'gi'))
    > (SELECT count(*) FROM regexp_matches(definition, moment, 'gi'))
UNION ALL
SELECT 'outside', CAST(CAST(c.oid AS regclass) AS text)
FROM probe
CROSS JOIN regexp_matches(tree, ':relid (\d+)', 'g') AS scanned (id)
JOIN pg_class c ON c.oid = CAST(scanned.id[1] AS oid)
WHERE c.oid <> ev_class AND c.relnamespace <> CAST('varve_store' AS regnamespace)

-- name: drop_probe
DROP VIEW pg_temp.varve_probe

-- name: is_unstable
{{! Whether the function p may give another result for the same arguments. A user's may be
    redefined, unless it is compiled. The stable ones that pass depend on nothing but settings
    such as the time zone, which varve fixes. }}
(p.provolatile = 'v'
 OR (p.pronamespace <> CAST('pg_catalog' AS regnamespace)
     AND (p.provolatile <> 'i' OR p.prolang NOT IN (SELECT oid FROM pg_language WHERE lanname = 'c')))
 OR (p.provolatile = 's'
     AND p.proname !~ ('^(date|time|timestamp|timestamptz|interval|jsonb?|array_to|row_to|quote|concat|convert)(_|$)'
                       || '|^to_(char|date|number|timestamp|jsonb?)$|^(anytextcat|textanycat|extract|format)$'
                       || '|^(generate_series|length|make_timestamptz|overlaps|timezone|pg_typeof)$')))
