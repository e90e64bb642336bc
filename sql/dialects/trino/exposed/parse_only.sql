PREPARE varve_parsed FROM
{{query}}
