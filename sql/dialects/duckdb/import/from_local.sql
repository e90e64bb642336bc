{{! The wall-clock time `reading` in UTC. One that the clocks show twice is the first. }}
{{^zone_has_rules}}reading - to_microseconds({{zone_offset}}){{/zone_has_rules}}{{#zone_has_rules}}timezone('UTC',
    CASE WHEN timezone({{zone}}, timezone({{zone}}, reading - INTERVAL 24 HOURS) + INTERVAL 24 HOURS) = reading
         THEN timezone({{zone}}, reading - INTERVAL 24 HOURS) + INTERVAL 24 HOURS
         ELSE timezone({{zone}}, reading) END){{/zone_has_rules}}
