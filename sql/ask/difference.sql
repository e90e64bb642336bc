{{>ask/differing}}
ORDER BY {{>ask/key_order}}
