CREATE OR REPLACE TEMP TABLE {{table}} AS
{{query}}
