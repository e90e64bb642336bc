{{! The fewest digits that tell the number, with one decimal at least. }}
regexp_replace(CAST(CAST(CAST(CAST({{column}} AS FLOAT8) AS TEXT) AS NUMERIC) AS TEXT), '^(-?\d+)$', '\1.0')
