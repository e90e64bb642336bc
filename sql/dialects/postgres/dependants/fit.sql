{{! Default privileges may have granted what the old object did not. }}
EXECUTE format('REVOKE ALL ON %s %s FROM PUBLIC', made.class, note.signature)
        || coalesce((SELECT string_agg(', ' || CAST(grantee AS REGROLE), '')
                     FROM aclexplode(made.acl) WHERE grantee <> 0), '');
EXECUTE format('ALTER %s %s OWNER TO %s', made.kind, note.signature, note.owner);
EXECUTE format('COMMENT ON %s %s IS %L', made.kind, note.signature, note.description);
FOREACH statement IN ARRAY note.fittings LOOP
    BEGIN
        EXECUTE statement;
    EXCEPTION WHEN undefined_column THEN
        -- A column that is gone needs no grant or comment.
        IF statement LIKE 'CREATE %' THEN
            RAISE;
        END IF;
    END;
END LOOP;
