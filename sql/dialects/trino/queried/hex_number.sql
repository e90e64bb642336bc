from_base(substr(_digest, {{start}}, 15), 16)
