pg_typeof({{column}}) = CAST('timestamptz' AS regtype)
