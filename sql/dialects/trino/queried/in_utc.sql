{{! A cast would drop the offset without converting. }}
{{column}}{{#is_timestamp}} AT TIME ZONE 'UTC'{{/is_timestamp}}
