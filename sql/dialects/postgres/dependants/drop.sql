{{! Each round drops those on which nothing depends any more. What stays keeps the reason. }}
DO $$
DECLARE
    note RECORD;
    detail TEXT;
    advances BOOLEAN := NOT EXISTS (SELECT FROM pg_temp.varve_set_aside WHERE is_to_drop AND problem IS NOT NULL);
BEGIN
    WHILE advances LOOP
        advances := FALSE;
        FOR note IN SELECT * FROM pg_temp.varve_set_aside WHERE is_to_drop LOOP
            BEGIN
                EXECUTE format('DROP %s %s', note.kind, note.signature);
                UPDATE pg_temp.varve_set_aside SET is_to_drop = FALSE, problem = NULL WHERE id = note.id;
                advances := TRUE;
            EXCEPTION WHEN dependent_objects_still_exist THEN
                GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
                UPDATE pg_temp.varve_set_aside
                SET problem = format('is needed (%s)', replace(detail, chr(10), ', '))
                WHERE id = note.id;
            END;
        END LOOP;
    END LOOP;
END
$$
