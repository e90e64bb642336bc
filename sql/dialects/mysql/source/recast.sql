{{! A TIMESTAMP in UTC. CONVERT_TZ would start from the local time, which is ambiguous for an hour each
    autumn. The zero timestamp stays what it is. }}
IF(UNIX_TIMESTAMP({{column}}) > 0, TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP({{column}}) SECOND, {{column}})
