{{>ask/timeline}}
{{>ask/key_filter}}
ORDER BY {{>ask/key_order}}, _valid_from
