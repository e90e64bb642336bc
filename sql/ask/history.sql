{{>ask/timeline}}
{{>ask/key_filter}}
ORDER BY {{>ask/key_order}}, v._valid_from
