{{! One column's piece of the encoding: NUMBER:BYTES:TEXT, or nothing for NULL. Pieces are joined
    in ascending order of number. src/engine/duckdb/hash.c computes the same. }}
COALESCE('{{number}}:' || CAST({{>hash/bytes}} AS VARCHAR) || ':' || {{>hash/text}}, '')
