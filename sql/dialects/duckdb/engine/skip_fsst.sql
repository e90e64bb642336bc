SET GLOBAL disabled_compression_methods = 'fsst'
