 USING COMPRESSION uncompressed
