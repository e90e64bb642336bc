(SELECT {{#columns}}{{column}}, {{/columns}}{{#composite}}{{>hash/key}} AS _key, {{/composite}}_place, _delivered_at,
        CAST(NULL AS {{text_type}}) AS _problem
 FROM {{versions}})
