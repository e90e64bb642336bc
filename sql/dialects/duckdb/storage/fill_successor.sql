{{! Not an UPDATE, after which the table could not be altered again in this transaction. }}
ALTER TABLE {{target}} ALTER COLUMN {{#subject}}{{column}} SET DATA TYPE {{type}}{{/subject}}
USING {{#judged}}CASE WHEN {{>storage/survives}} THEN TRY_CAST({{column}} AS {{type}}) END{{/judged}}
