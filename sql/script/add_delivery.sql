{{! coverage/add_deliveries and log/append list VALUES, among which Trino takes no subquery. }}
-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT load_id, {{table_name}}, delivered_at, stated_at, {{scope}}, FALSE
FROM {{this}}
