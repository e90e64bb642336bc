-- The start of the day, in the table's zone, for each boundary.
SELECT _from AS _at, _from_day AS _midnight FROM {{stage}}
UNION
SELECT _until, _until_day FROM {{stage}} WHERE _until IS NOT NULL
