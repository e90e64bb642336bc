-- Refuse a load without a time, and one that was printed for another definition of the table.
{{#has_procedures}}
SELECT 'the delivery has no time; give delivered_at' AS problem
{{/has_procedures}}
{{^has_procedures}}
SELECT 'the delivery has no time; put one row into the table ' || {{delivery_label}} AS problem
{{/has_procedures}}
FROM (SELECT COUNT(*) AS given, COUNT(delivered_at) AS timed FROM {{>script/delivery}} p) counted
WHERE given <> 1 OR timed <> 1
UNION ALL
SELECT 'the table has another definition here; print the SQL again with varve sql, and run its setup'
WHERE NOT EXISTS (
    {{>script/applied}}
      AND definition IN ({{printed_definition}}{{#has_former}}, {{new_definition}}{{/has_former}}))
UNION ALL
SELECT 'the table has erased keys, which this SQL would bring back; load it with varve'
WHERE 0 < (
    {{>erase/count_standing}})
{{^has_transactions}}
UNION ALL
SELECT 'load ' || CAST(load_id AS VARCHAR) || ' of ' || table_name
       || ' is running or stopped half-way; the top of its script says how to take it back'
FROM varve_meta.deliveries
WHERE load_id NOT IN (SELECT load_id FROM varve_meta.loads)
{{/has_transactions}}
