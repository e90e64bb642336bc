-- The stamp of PostgreSQL's catalogue, which tells without reading any definition that those in
-- varve_meta.objects still hold. Every change to a row of the catalogue gives it another xmin, and
-- a new object has a higher OID than the others, or else passes for a change.
-- dialect: postgres

-- name: rights
{{! Whether this role can use the stamp's table, and whether it can make it. }}
SELECT coalesce(has_table_privilege(stamp, 'SELECT') AND has_table_privilege(stamp, 'INSERT')
                AND has_table_privilege(stamp, 'UPDATE'), FALSE),
       stamp IS NULL AND has_schema_privilege('varve_meta', 'CREATE') AND (
         SELECT bool_and(pg_has_role(relowner, 'USAGE'))
         FROM pg_class
         WHERE oid IN (to_regclass('varve_meta.objects'), to_regclass('varve_meta.loads')))
FROM to_regclass('varve_meta.objects_stamp') AS stamp

-- name: create
-- One row. It only saves time, and may be deleted.
CREATE TABLE varve_meta.objects_stamp (
    is_stamp BOOLEAN PRIMARY KEY,
    last_oid BIGINT NOT NULL,      -- of the objects that it covers
    fingerprint NUMERIC NOT NULL,  -- of their rows in the catalogue
    versions BIGINT NOT NULL       -- the rows of varve_meta.objects
)

-- name: compare
{{! The OID up to which all is as recorded, or 0; and whether anything lies beyond. }}
WITH stamp AS (
  SELECT last_oid, fingerprint
  FROM varve_meta.objects_stamp
  WHERE versions = (SELECT count(*) FROM varve_meta.objects)
)
SELECT CASE WHEN sum(hash) FILTER (WHERE id <= (SELECT last_oid FROM stamp)) = (SELECT fingerprint FROM stamp)
            THEN (SELECT last_oid FROM stamp) ELSE 0 END,
       max(id) > (SELECT last_oid FROM stamp)
FROM (
  {{>stamp/catalogue}}
) AS catalogue

-- name: record
-- inputs: listing
{{! One statement, so that the stamp is of the very objects that were listed. One that could not be
    read leaves no new stamp. }}
WITH listed AS MATERIALIZED (
  {{listing}}
),
added AS (
  {{>objects/record}}
  RETURNING 1
)
INSERT INTO varve_meta.objects_stamp
SELECT TRUE, max(id), sum(hash), (SELECT count(*) FROM varve_meta.objects) + (SELECT count(*) FROM added)
FROM (
  {{>stamp/catalogue}}
) AS catalogue
HAVING NOT EXISTS (SELECT FROM listed WHERE definition = '')
ON CONFLICT (is_stamp) DO UPDATE
SET last_oid = excluded.last_oid, fingerprint = excluded.fingerprint, versions = excluded.versions

-- name: listed
SELECT * FROM listed

-- name: catalogue
{{! A hash of each row that a definition is written from, under its object's OID. What any definition
    may name has 0, and so has a routine in the search path, which may change how another is named.
    OIDs under 16384 are the server's own. }}
SELECT CAST(id AS BIGINT) AS id, hashoidextended(id, CAST(CAST(made AS TEXT) AS BIGINT)) AS hash
FROM (
  SELECT oid, xmin FROM pg_class WHERE oid >= 16384
  UNION ALL SELECT attrelid, xmin FROM pg_attribute WHERE attnum > 0 AND attrelid >= 16384
  UNION ALL SELECT adrelid, xmin FROM pg_attrdef
  UNION ALL SELECT conrelid, xmin FROM pg_constraint WHERE oid >= 16384
  UNION ALL SELECT ev_class, xmin FROM pg_rewrite WHERE oid >= 16384
  UNION ALL SELECT CASE pronamespace WHEN to_regnamespace('public') THEN 0 ELSE oid END, xmin
            FROM pg_proc WHERE oid >= 16384
  UNION ALL SELECT 0, xmin FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%'
  UNION ALL SELECT 0, xmin FROM pg_type WHERE oid >= 16384 AND typrelid = 0 AND typelem = 0
  UNION ALL SELECT 0, xmin FROM pg_enum
  UNION ALL SELECT 0, xmin FROM pg_collation WHERE oid >= 16384
  UNION ALL SELECT 0, xmin FROM pg_operator WHERE oid >= 16384
  UNION ALL SELECT 0, xmin FROM pg_opclass WHERE oid >= 16384
  UNION ALL SELECT 0, xmin FROM pg_ts_config
  UNION ALL SELECT 0, xmin FROM pg_ts_dict
  UNION ALL SELECT 0, xmin FROM pg_language
  UNION ALL SELECT 0, xmin FROM pg_depend WHERE refclassid = CAST('pg_extension' AS REGCLASS) AND deptype = 'e'
) AS parts (id, made)
WHERE id NOT IN (SELECT oid FROM pg_class WHERE relpersistence = 't')
UNION ALL
SELECT 0, hashtextextended(version() || current_user, 0)
