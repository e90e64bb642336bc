(now() AT TIME ZONE 'UTC')
