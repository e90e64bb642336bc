SELECT * INTO {{table}} FROM (
{{query}}
) made
