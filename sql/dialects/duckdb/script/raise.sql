SET VARIABLE refusal = (SELECT error(MIN(problem)) FROM (
{{query}}
) problems HAVING COUNT(*) > 0)
