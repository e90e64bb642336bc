{{! The business columns of the fragment `rows`. }}
SELECT {{>ask/shown_columns}}
FROM (
{{rows}}
) AS v
