to_hex(md5(to_utf8(_encoding)))
