SELECT snapshot_id FROM {{refs}} WHERE name = 'main'
