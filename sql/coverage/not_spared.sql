NOT EXISTS (SELECT 1 FROM {{spared}} x
            WHERE x._key_id = c._key_id AND x._load = c._load AND x._delivered_at = c._delivered_at)
