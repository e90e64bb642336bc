CREATE SCHEMA IF NOT EXISTS {{stage_catalog}}.varve_stage
