{{#judged}}
SELECT _was, TRY_CAST({{column}} AS {{type}}) AS _becomes FROM {{values}} WHERE {{>storage/survives}}
{{/judged}}
