SELECT CAST(fail(MIN(problem)) AS VARCHAR) AS refusal FROM (
{{query}}
) problems HAVING COUNT(*) > 0
