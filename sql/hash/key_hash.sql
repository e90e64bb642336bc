{{>hash/digest_open}}{{>ask/encode_key}}{{>hash/digest_close}}
