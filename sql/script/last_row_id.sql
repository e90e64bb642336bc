{{last_row_id}} + (SELECT COUNT(*) FROM {{versions}} WHERE _created = {{load}})
