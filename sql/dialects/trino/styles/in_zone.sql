{{#has_zone_name}}, 'UTC') AT TIME ZONE {{zone}}{{/has_zone_name}}{{!
}}{{#has_offset}} + INTERVAL {{offset_seconds}} SECOND{{/has_offset}}
