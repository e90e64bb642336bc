{{>ask/differing}}
ORDER BY {{>ask/key_order}}{{#each}}, _at{{/each}}
