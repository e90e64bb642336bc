CREATE OR REPLACE TABLE {{table}} AS
{{query}}
