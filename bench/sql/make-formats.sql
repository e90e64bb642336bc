-- One table in four formats: a key, then columns of integers and of texts in turn.
SET VARIABLE cells = (
  SELECT string_agg(
    format(CASE WHEN n % 2 = 0 THEN '(hash(id, {0}) % 100000)::BIGINT AS c{0}'
                ELSE '''text '' || hash(id, {0}) % 100000 AS c{0}' END, n), ', ' ORDER BY n)
  FROM range(1, $columns) AS numbers (n));
CREATE TEMP TABLE wide AS
  FROM query('SELECT id, ' || getvariable('cells') || ' FROM range($rows) AS ids (id)');
COPY wide TO 'wide.csv';
COPY wide TO 'wide.json' (FORMAT json, ARRAY true);
COPY wide TO 'wide.jsonl' (FORMAT json);
COPY wide TO 'wide.parquet';
