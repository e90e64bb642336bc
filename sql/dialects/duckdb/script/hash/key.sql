{{>ask/encode_key}}
