{{! AT TIME ZONE alone would read the time in the zone of the session. }}
{{#has_zone_name}}with_timezone({{/has_zone_name}}
