-- The parameters are used up, so that the next delivery cannot get this one's time.
DELETE FROM {{delivery_table}} WHERE EXISTS (SELECT 1 FROM {{this}})
