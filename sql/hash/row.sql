{{>hash/digest_open}}{{>ask/encode_tracked}}{{>hash/digest_close}}
