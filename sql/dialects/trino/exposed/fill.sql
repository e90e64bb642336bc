{{! One statement, so that readers see the old rows or the new. }}
CREATE OR REPLACE TABLE {{object}} AS
{{body}}
