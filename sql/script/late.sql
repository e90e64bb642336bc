-- A late delivery, a correction or an overwritten value restates the keys that it concerns.
-- For any other, this table stays empty, and the steps up to the log find nothing to do.
SELECT * FROM (
    {{>load/difference_statements}}
) stated
WHERE NOT EXISTS (SELECT 1 FROM {{news}})
