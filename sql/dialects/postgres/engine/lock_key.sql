CAST(CAST('x' || left(encode(sha256(convert_to('varve ' || {{name}}, 'UTF8')), 'hex'), 16) AS BIT(64)) AS BIGINT)
