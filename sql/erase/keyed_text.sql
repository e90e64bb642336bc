({{secret}} || {{>ask/encode_key}})
