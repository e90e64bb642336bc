{{! The views, routines and row types that depend directly on those in `tied`. None is a root. }}
SELECT CAST(CASE WHEN r.oid IS NULL THEN d.classid ELSE CAST('pg_class' AS REGCLASS) END AS REGCLASS),
       coalesce(r.ev_class, d.objid), FALSE
FROM tied
JOIN pg_depend AS d ON d.refclassid = tied.catalog AND d.refobjid = tied.id
LEFT JOIN pg_rewrite AS r
       ON d.classid = CAST('pg_rewrite' AS REGCLASS) AND r.oid = d.objid AND r.rulename = '_RETURN'
WHERE r.ev_class <> tied.id
   OR d.classid = CAST('pg_proc' AS REGCLASS)
   OR (d.classid = CAST('pg_type' AS REGCLASS) AND d.deptype = 'i')
