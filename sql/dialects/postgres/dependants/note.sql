INSERT INTO pg_temp.varve_set_aside
WITH RECURSIVE tied AS (
    {{>dependants/tied}}
),
found AS (
    SELECT tied.*, c.relnamespace AS namespace, c.relname AS name, '' AS arguments,
           CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'TABLE' END AS kind,
           c.relowner AS owner, coalesce(c.relacl, acldefault('r', c.relowner)) AS acl,
           array_to_string(c.reloptions, ', ') AS options,
           c.relrowsecurity OR EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid) AS has_policies
    FROM tied
    JOIN pg_class AS c ON tied.catalog = CAST('pg_class' AS REGCLASS) AND c.oid = tied.id
    UNION ALL
    SELECT tied.*, p.pronamespace, p.proname, '(' || oidvectortypes(p.proargtypes) || ')',
           CASE p.prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END,
           p.proowner, coalesce(p.proacl, acldefault('f', p.proowner)), NULL, FALSE
    FROM tied
    JOIN pg_proc AS p ON tied.catalog = CAST('pg_proc' AS REGCLASS) AND p.oid = tied.id
    WHERE p.prokind IN ('f', 'p')
),
named AS (
    SELECT found.*, n.nspname, format('%I.%I%s', n.nspname, name, arguments) AS signature
    FROM found
    JOIN pg_namespace AS n ON n.oid = found.namespace
    WHERE {{notes_root}} OR NOT is_root
)
SELECT kind, nspname, name, signature, id, {{drops}}, NOT is_root,
       CASE WHEN is_root OR {{by_position}} THEN NULL
            WHEN kind = 'VIEW' THEN format('CREATE VIEW %s AS %s', signature, pg_get_viewdef(id))
            WHEN arguments <> '' THEN pg_get_functiondef(id) END,
       owner, options, obj_description(id, CAST(catalog AS NAME)),
       ARRAY(
           {{>dependants/fittings}}
       ),
       CASE WHEN kind = 'MATERIALIZED VIEW' THEN 'would lose its rows'
            WHEN NOT pg_has_role(owner, 'USAGE') THEN 'belongs to the role ' || CAST(owner AS REGROLE)
            WHEN has_policies THEN 'would lose its row security' END
FROM named AS o
