-- The id stays taken, because the coverage of earlier deltas still names it.
UPDATE {{keys}}
SET {{#key}}{{column}} = NULL{{^last}}, {{/last}}{{/key}}{{#composite}}, _key = NULL{{/composite}}{{#stores_key_hash}}, _key_hash = NULL{{/stores_key_hash}}
WHERE _key_id IN ({{>erase/key_ids}})
