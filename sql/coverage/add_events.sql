-- Remember every row time: a boundary can be merged away and be needed again.
INSERT INTO {{events}} (_load, _key_id, _at, _sequence)
SELECT {{load}}, _key_id, _at, _sequence
FROM {{statements}}
{{#is_full}}
WHERE _at <> _delivered_at
{{/is_full}}
