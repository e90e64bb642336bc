INSERT INTO varve_meta.snapshot_columns (snapshot_id, table_name, place, column_name, stored_name)
VALUES
{{#kept}}
    ({{snapshot}}, {{published}}, {{place}}, {{label}}, {{stored}}){{^last}},{{/last}}
{{/kept}}
