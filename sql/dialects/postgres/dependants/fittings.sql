{{! The statements that give a new object what `o` has, beyond its definition. }}
SELECT format('GRANT %s %s ON %s %s TO %s %s', g.privilege_type, granted.columns,
              CASE WHEN o.arguments = '' THEN 'TABLE' ELSE 'ROUTINE' END, o.signature,
              CASE WHEN g.grantee = 0 THEN 'PUBLIC' ELSE CAST(CAST(g.grantee AS REGROLE) AS TEXT) END,
              CASE WHEN g.is_grantable THEN 'WITH GRANT OPTION' END)
FROM (
    SELECT '' AS columns, o.acl
    UNION ALL
    SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = o.id AND NOT attisdropped
) AS granted, aclexplode(granted.acl) AS g
UNION ALL
SELECT format('COMMENT ON COLUMN %s.%I IS %L', o.signature, attname, col_description(o.id, attnum))
FROM pg_attribute
WHERE attrelid = o.id AND attnum > 0 AND col_description(o.id, attnum) IS NOT NULL
UNION ALL
SELECT format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s', o.signature, attname, pg_get_expr(adbin, adrelid))
FROM pg_attrdef
JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
WHERE adrelid = o.id
UNION ALL
SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = o.id AND NOT tgisinternal
UNION ALL
SELECT pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class = o.id AND rulename <> '_RETURN'
