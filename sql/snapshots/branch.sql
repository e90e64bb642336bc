SELECT CAST({{snapshot}} AS BIGINT) AS snapshot_id, result.* FROM (
{{query}}
) AS result
{{#is_empty}}
WHERE FALSE
{{/is_empty}}
