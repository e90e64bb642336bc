IF note.kind IN ('TABLE', 'VIEW') THEN
    SELECT oid AS id, CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END AS kind, 'TABLE' AS class,
           relacl AS acl
    INTO made FROM pg_class WHERE oid = to_regclass(note.signature);
ELSE
    SELECT oid AS id, note.kind, 'ROUTINE' AS class, proacl AS acl
    INTO made FROM pg_proc WHERE oid = to_regprocedure(note.signature);
END IF;
