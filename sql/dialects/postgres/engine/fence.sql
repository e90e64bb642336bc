{{#is_nested}}SAVEPOINT varve_fence{{/is_nested}}{{^is_nested}}BEGIN{{/is_nested}};
SET LOCAL transaction_read_only = on
