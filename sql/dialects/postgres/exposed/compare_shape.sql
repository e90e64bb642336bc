{{! The number of columns in which the table and its query differ. }}
SELECT count(*)
FROM (
    SELECT 1
    FROM pg_attribute
    WHERE attrelid IN (to_regclass('pg_temp.varve_shape'),
                       to_regclass(format('%I.%I', {{schema_text}}, {{name_text}})))
      AND attnum > 0
    GROUP BY attnum, attname, atttypid, atttypmod, attcollation
    HAVING count(*) = 1
) AS unpaired
