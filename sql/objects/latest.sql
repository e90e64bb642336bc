SELECT *
FROM (
  SELECT o.*, row_number() OVER (PARTITION BY schema_name, name, kind ORDER BY version DESC) AS age
  FROM varve_meta.objects AS o
) AS aged
WHERE age = 1
