-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT {{load}}, {{table_name}}, delivered_at, stated_at, {{scope}}, {{has_rejects}}
FROM (VALUES
{{#times}}
    ({{delivered_at}}, {{at}}){{^last}},{{/last}}
{{/times}}
) AS times (delivered_at, stated_at)
