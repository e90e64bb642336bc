CREATE TEMP TABLE {{table}} AS
{{query}};
ANALYZE {{table}}
