-- Only withdrawn rows had a key that the new key columns cannot hold. As after an erasure, its id
-- stays taken.
UPDATE {{keys}}
SET {{#key}}{{column}} = NULL{{^last}}, {{/last}}{{/key}}{{#composite}}, _key = NULL{{/composite}}
WHERE FALSE
{{#leaving}}
   OR {{column}} IS NOT NULL{{#has_successor}} AND {{successor}} IS NULL{{/has_successor}}
{{/leaving}}
