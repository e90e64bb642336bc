-- The times of which the rows speak.
{{#is_full}}
SELECT COALESCE(MIN(_row_time), {{at}}) AS earliest_at, {{at}} AS latest_at
FROM {{stage}}
WHERE _row_time < {{at}} AND ({{previous_full}} IS NULL OR _row_time > {{previous_full}})
{{/is_full}}
{{^is_full}}
SELECT COALESCE(MIN(_row_time), {{at}}) AS earliest_at, COALESCE(MAX(_row_time), {{at}}) AS latest_at
FROM {{stage}}
{{/is_full}}
