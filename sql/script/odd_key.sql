{{! A dialect that cannot match some keys exactly names them here, as WHEN ... THEN reason. }}
