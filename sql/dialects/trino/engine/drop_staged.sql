DROP TABLE IF EXISTS {{stage_catalog}}.varve_stage.{{staged}}
