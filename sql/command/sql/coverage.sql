-- In a printed load. The standard text lists VALUES, among which Trino takes no subquery.
-- dialect: any/script

-- name: add_deliveries
-- inputs: load, table_name, scope
-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT {{load}}, {{table_name}}, delivered_at, stated_at, {{scope}}, FALSE
FROM {{>script/times}}
