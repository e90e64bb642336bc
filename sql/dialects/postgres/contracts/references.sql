{{! What the view of probe.sql must not reach for: a kind and a name each. pg_depend leaves out
    built-in functions, so they are taken from the stored tree, with those behind operators and casts. }}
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
