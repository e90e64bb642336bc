{{! The delivery, with each row's hash. }}
SELECT {{#columns}}{{column}}, {{/columns}}
{{#composite}}
       NULLIF({{>hash/key}}, '') AS _key,
{{/composite}}
       {{>hash/row}} AS _hash,
       {{#batched}}_batch_time{{/batched}}{{^batched}}{{delivered_at}}{{/batched}} AS _delivered_at,
{{#has_row_times}}
       _row_time,
{{/has_row_times}}
{{#sequenced}}
       _sequence,
{{/sequenced}}
       {{#marked}}COALESCE(_deleted, FALSE){{/marked}}{{^marked}}FALSE{{/marked}} AS _deleted,
       _part, _line, _place, _problem, _record{{#has_prints}}, _print{{/has_prints}}
FROM {{input}} AS delivered
