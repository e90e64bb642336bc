{{! DuckDB spells a new view's types as they were typed, and one read from the file in its own way:
    TIMESTAMP(6) becomes TIMESTAMP. A trip through JSON gives the second spelling at once. }}
coalesce(
  regexp_extract(definition, '^(?:"[^"]*"|[^"])*? AS ')
    || try(json_deserialize_sql(json_serialize_sql(regexp_replace(definition, '^(?:"[^"]*"|[^"])*? AS ', ''))))
    || ';',
  definition)
