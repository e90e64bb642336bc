UPDATE {{versions}}
SET _hash = {{>hash/row}}
