{{! Functions whose result may differ between two calls with the same arguments. The catalogue marks
    most; a macro counts if it calls one, or if it is a user's and so may be redefined. }}
WITH functions AS MATERIALIZED (
    SELECT lower(function_name) AS name, stability, internal, macro_definition
    FROM duckdb_functions()
), unstable AS (
    SELECT name FROM functions WHERE stability <> 'CONSISTENT' AND name <> 'error'
    UNION
    SELECT unnest(['current_localtime', 'current_localtimestamp', 'current_timestamp',
                   'current_setting', 'getvariable', 'version', 'reservoir_quantile'])
)
SELECT name FROM unstable
UNION
SELECT name
FROM functions
WHERE macro_definition IS NOT NULL
  AND (NOT internal OR list_has_any(regexp_extract_all(lower(macro_definition), '\w+'),
                                    (SELECT list(name) FROM unstable)))
