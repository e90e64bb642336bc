-- The newest delivery only closes and opens versions. For any other, this table stays empty.
SELECT * FROM {{difference}}
WHERE EXISTS (SELECT 1 FROM {{this}}, {{counts}} WHERE is_newest = 1 AND refreshed = 0)
