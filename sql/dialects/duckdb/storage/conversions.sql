{{#judged}}
SELECT _was, CAST({{column}} AS {{type}}) AS _becomes FROM {{values}}
{{/judged}}
