SELECT _load, _source, _line, _reason, _record
FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
{{#checks}}
UNION ALL
SELECT _load, _source, _line, {{reason}}, {{>checks/record}}
{{>checks/failing}}
{{/checks}}
