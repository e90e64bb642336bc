md5(_encoding)
