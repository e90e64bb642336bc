CAST(CAST('x' || substr(_digest, {{start}}, 15) AS BIT(60)) AS BIGINT)
