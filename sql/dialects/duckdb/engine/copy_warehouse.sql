{{! Copying a whole database fills tables in any order, which a user's foreign keys do not allow. }}
SET preserve_insertion_order = true;
ATTACH {{path}} AS varve_copy (TYPE duckdb, {{>engine/storage_version}});
COPY FROM DATABASE varve_warehouse TO varve_copy{{#by_table}} (SCHEMA){{/by_table}};
{{#tables}}
INSERT INTO varve_copy.{{schema}}.{{table}} FROM varve_warehouse.{{schema}}.{{table}};
{{/tables}}
CHECKPOINT varve_copy;
DETACH varve_copy
