-- Checks on PostgreSQL.
-- dialect: postgres

-- name: volatile
{{! The functions that a check may not call. }}
SELECT CAST(proname AS TEXT) FROM pg_proc GROUP BY proname HAVING bool_and(provolatile = 'v')

-- name: create_evaluator
{{! PostgreSQL has no TRY. The function tests all rows at once; after an error, a few hundred at a
    time; and where those raise one, each alone. It runs with its caller's rights. }}
DO $create$
BEGIN
    IF to_regprocedure('varve_meta.failing_keys(anyarray, text)') IS NOT NULL THEN
        RETURN;
    END IF;
    CREATE FUNCTION varve_meta.failing_keys(sample ANYARRAY, condition TEXT) RETURNS SETOF BIGINT
    LANGUAGE plpgsql STABLE AS $$
    DECLARE
        timeline REGTYPE := (SELECT typelem FROM pg_type WHERE oid = pg_typeof(sample));
        test TEXT := format('SELECT array_agg(_key_id) FROM %%s AS checked WHERE _is_current AND NOT (%s)',
                            replace(condition, '%', '%%'));
        batch sample%TYPE;
        keys BIGINT[];
    BEGIN
        BEGIN
            EXECUTE format(test, timeline) INTO keys;
            RETURN QUERY SELECT unnest(keys);
            RETURN;
        EXCEPTION WHEN data_exception OR plpgsql_error OR integrity_constraint_violation THEN
            test := format(test, 'unnest($1)');
        END;
        FOR batch IN EXECUTE format('SELECT array_agg(_row) FROM %s AS _row WHERE _is_current GROUP BY _key_id / 256', timeline)
        LOOP
            BEGIN
                EXECUTE test INTO keys USING batch;
                RETURN QUERY SELECT unnest(keys);
            EXCEPTION WHEN data_exception OR plpgsql_error OR integrity_constraint_violation THEN
                FOR i IN 1..cardinality(batch) LOOP
                    BEGIN
                        EXECUTE test INTO keys USING batch[i:i];
                        RETURN QUERY SELECT unnest(keys);
                    EXCEPTION WHEN data_exception OR plpgsql_error OR integrity_constraint_violation THEN
                        NULL;
                    END;
                END LOOP;
            END;
        END LOOP;
    END
    $$;
    GRANT EXECUTE ON FUNCTION varve_meta.failing_keys TO PUBLIC;
EXCEPTION WHEN unique_violation THEN
    NULL;  -- another writer made it meanwhile
END
$create$

-- name: errors
-- inputs: rejects, checks(reason, condition_text), versions, timeline
SELECT _load, _source, _line, _reason, _record
FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
{{#checks}}
UNION ALL
SELECT _load, _source, _line, {{reason}}, {{>checks/record}}
FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT varve_meta.failing_keys(CAST(NULL AS {{timeline}}[]), {{condition_text}}))
{{/checks}}

-- name: count
-- inputs: versions, timeline, condition_text
SELECT COUNT(*)
FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT varve_meta.failing_keys(CAST(NULL AS {{timeline}}[]), {{condition_text}}))

-- name: outcome
-- inputs: condition
({{condition}})

-- name: record
-- inputs: shown()
{{! A row's values for _record. An array, since a function takes too few arguments for a wide
    table. }}
array_to_string(ARRAY[{{#shown}}{{>checks/value}}{{^last}}, {{/last}}{{/shown}}], ',', '')
