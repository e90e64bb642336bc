-- A delivery says nothing about the key of a rejected row.
INSERT INTO {{spared}} (_load, _delivered_at, _key_id)
SELECT DISTINCT {{load}}, d.delivered_at, s._key_id
FROM {{keyed}} s
JOIN varve_meta.deliveries d
  ON d.load_id = {{load}} AND (s._delivered_at = d.delivered_at OR s._delivered_at IS NULL)
WHERE NOT s._good
