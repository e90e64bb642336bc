{{! A view keeps its query as the server has bound it. }}
CREATE TEMPORARY VIEW varve_probe AS
SELECT 1 FROM (
{{query}}
) AS probed
