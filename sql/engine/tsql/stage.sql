-- dialect: tsql

-- name: whole
-- inputs: columns(column), composite, has_row_times, sequenced, input
-- makes: stage
-- Stage the delivery, with each row's hash. Its text is compared as the stored text is.
SELECT {{#columns}}{{column}}{{>script/exactly}} AS {{column}}, {{/columns}}{{!
}}{{#composite}}_key{{>script/collation}} AS _key, {{/composite}}
       _hash, _delivered_at, {{#has_row_times}}_row_time, {{/has_row_times}}{{#sequenced}}_sequence, {{/sequenced}}_deleted, _part, _line, _place,
       _problem{{>script/collation}} AS _problem
FROM (
    SELECT {{>stage/row}}
    FROM {{input}} AS delivered
) hashed
