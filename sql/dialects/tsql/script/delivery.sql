(SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes)
