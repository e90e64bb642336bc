CAST('0x' || substr(_digest, {{start}}, 15) AS BIGINT)
