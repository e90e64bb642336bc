-- The start of the day, in the table's zone, for each boundary.
SELECT _at, CASE WHEN _at < {{distant_past}} THEN _at ELSE {{>import/from_local}} END AS _midnight
FROM (
    SELECT _at, CAST(date_trunc('day',
{{#zone_has_rules}}
               timezone({{zone}}, timezone('UTC', _at))
{{/zone_has_rules}}
{{^zone_has_rules}}
               _at + to_microseconds({{zone_offset}})
{{/zone_has_rules}}
           ) AS TIMESTAMP) AS reading
    FROM (SELECT _from AS _at FROM {{spans}} UNION SELECT _to FROM {{spans}})
    WHERE _at IS NOT NULL
)
