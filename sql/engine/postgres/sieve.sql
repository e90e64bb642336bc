-- dialect: postgres

-- name: among
-- inputs: is_sieved
{{! An array is looked up in the index, even while nested loops are off. }}
{{#is_sieved}}= ANY (ARRAY({{/is_sieved}}{{^is_sieved}}IN ({{/is_sieved}}

-- name: end_among
-- inputs: is_sieved
{{#is_sieved}}){{/is_sieved}})
