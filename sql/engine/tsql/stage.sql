-- dialect: tsql

-- name: whole
-- inputs: columns(column), composite, input
-- makes: stage
-- Stage the delivery, with each row's hash. Its text is compared as the stored text is.
SELECT {{#columns}}{{column}}{{>script/exactly}} AS {{column}}, {{/columns}}{{!
}}{{#composite}}_key COLLATE Latin1_General_100_BIN2 AS _key, {{/composite}}
       _hash, _delivered_at, _deleted, _part, _line, _place,
       _problem COLLATE Latin1_General_100_BIN2 AS _problem
FROM (
    SELECT {{>stage/row}}
    FROM {{input}} AS delivered
) hashed
