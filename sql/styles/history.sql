{{body}}
ORDER BY {{>ask/key_order}}, v._valid_from
