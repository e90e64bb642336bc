{{body}}
ORDER BY {{>ask/key_order}}, _valid_from
