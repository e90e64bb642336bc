{{! The start of the day, in the zone, that holds the time `instant`. }}
(SELECT CASE WHEN {{instant}} < {{distant_past}} THEN {{instant}} ELSE {{>import/from_local}} END
 FROM (SELECT CAST(date_trunc('day',
{{#zone_has_rules}}
           timezone({{zone}}, timezone('UTC', {{instant}}))
{{/zone_has_rules}}
{{^zone_has_rules}}
           {{instant}} + to_microseconds({{zone_offset}})
{{/zone_has_rules}}
       ) AS TIMESTAMP) AS reading))
