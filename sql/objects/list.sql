SELECT schema_name AS "schema", name, kind, version, change, recorded_at
FROM (
  {{>objects/latest}}
) AS latest
ORDER BY schema_name{{>common/text_by_bytes}}, name{{>common/text_by_bytes}}, version
