{{! Each round makes those that have what they read. One that varve has made anew is only fitted. }}
DO $$
DECLARE
    note RECORD;
    made RECORD;
    statement TEXT;
    advances BOOLEAN := to_regclass('pg_temp.varve_set_aside') IS NOT NULL;
BEGIN
    WHILE advances LOOP
        advances := FALSE;
        FOR note IN SELECT * FROM pg_temp.varve_set_aside LOOP
            BEGIN
                {{>dependants/find_made}}
                IF NOT FOUND THEN
                    CONTINUE WHEN note.creation IS NULL;
                    EXECUTE note.creation;
                    {{>dependants/find_made}}
                END IF;
                IF note.options IS NOT NULL AND made.kind = note.kind THEN
                    EXECUTE format('ALTER %s %s SET (%s)', made.kind, note.signature, note.options);
                END IF;
                IF made.id <> note.id THEN
                    {{>dependants/fit}}
                END IF;
                DELETE FROM pg_temp.varve_set_aside WHERE id = note.id;
                advances := TRUE;
            EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception
                        OR invalid_schema_name OR feature_not_supported THEN
                UPDATE pg_temp.varve_set_aside SET problem = SQLERRM, is_wanted = TRUE WHERE id = note.id;
            END;
        END LOOP;
    END LOOP;
END
$$
