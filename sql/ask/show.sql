{{>ask/rows}}
ORDER BY {{>ask/key_order}}
