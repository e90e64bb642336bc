{{! An empty definition is one that cannot be read at the moment. }}
SELECT schema_name, name, kind, definition,
       CASE WHEN definition IS NULL THEN 'dropped'
            WHEN earlier IS NULL THEN 'created'
            ELSE 'changed' END AS change
FROM (
  {{present}}
) AS present
FULL JOIN (
  SELECT schema_name, name, kind, definition AS earlier
  FROM (
    {{>objects/latest}}
  ) AS latest
) AS recorded USING (schema_name, name, kind)
WHERE definition IS DISTINCT FROM earlier AND definition IS DISTINCT FROM ''
