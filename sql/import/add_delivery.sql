-- At its last boundary, the imported history speaks for every key.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
VALUES ({{load}}, {{table_name}}, {{at}}, {{at}}, 'all', FALSE)
