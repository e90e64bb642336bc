CREATE TEMPORARY VIEW varve_shape AS
{{body}}
