-- A derived table's query at some times. `reading` is that query over the inputs at one of them.

-- name: at_times
-- inputs: readings(at, is_void), is_batched, delivered(is_rounded, column, name), double_type,
--         batch_column
{{#readings}}
SELECT {{#is_batched}}{{at}} AS {{batch_column}}, {{/is_batched}}{{#delivered}}{{!
}}{{#is_rounded}}CAST({{column}} AS {{double_type}}){{/is_rounded}}{{^is_rounded}}{{column}}{{/is_rounded}} AS {{name}}{{^last}}, {{/last}}{{/delivered}}
{{>result/source}}
{{#is_void}}
WHERE FALSE
{{/is_void}}
{{^last}}
UNION ALL
{{/last}}
{{/readings}}

-- name: decimals
-- inputs: number
{{! The most that a number without a stated scale has. A zero, as from COALESCE, tells nothing. }}
SELECT MAX(scale(NULLIF({{number}}, 0)))
{{>result/source}}

-- name: source
-- inputs: reading, outputs(column)
FROM (
{{reading}}
) AS result ({{#outputs}}{{column}}{{^last}}, {{/last}}{{/outputs}})
