{{! A stored table as a snapshot without a contract shows it. }}
{{>ask/rows}}
{{#limits_entity}}
WHERE CAST(v.{{entity_column}} AS VARCHAR) = {{entity}}
{{/limits_entity}}
{{#is_ordered}}
ORDER BY {{>ask/key_order}}
{{/is_ordered}}
