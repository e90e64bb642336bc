CREATE OR REPLACE TABLE {{object}}{{properties}} AS
SELECT * FROM {{object}} FOR VERSION AS OF {{original}}
