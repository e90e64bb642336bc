{{! Within one name a drop comes first, so that a view replaced by a table reads in that order. }}
INSERT INTO varve_meta.objects (schema_name, name, version, kind, change, recorded_at, definition)
SELECT schema_name, name,
       coalesce((SELECT max(o.version) FROM varve_meta.objects AS o
                 WHERE o.schema_name = d.schema_name AND o.name = d.name), 0)
         + row_number() OVER (PARTITION BY schema_name, name ORDER BY change DESC, kind),
       kind, change, {{now}}, definition
FROM (
  {{>objects/changes}}
) AS d
