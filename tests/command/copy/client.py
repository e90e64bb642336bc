"""Usage: client.py LIBDUCKDB FILE read_only|read_write

Holds a DuckDB file open, as a BI tool does. Runs each line of its input, and answers with the first
cell as an integer.
"""

import ctypes
import sys


def main(library: str, path: str, access: str) -> None:
    api = ctypes.CDLL(library)
    api.duckdb_value_int64.restype = ctypes.c_int64
    api.duckdb_value_int64.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64]
    config, database, connection = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    api.duckdb_create_config(ctypes.byref(config))
    api.duckdb_set_config(config, b"access_mode", access.encode())
    if api.duckdb_open_ext(path.encode(), ctypes.byref(database), config, None) != 0:
        sys.exit(f"DuckDB cannot open {path}")
    api.duckdb_connect(database, ctypes.byref(connection))
    for line in sys.stdin:
        result = (ctypes.c_uint64 * 6)()  # a duckdb_result
        has_failed = api.duckdb_query(connection, line.encode(), result) != 0
        print("failed" if has_failed else api.duckdb_value_int64(result, 0, 0), flush=True)
    api.duckdb_disconnect(ctypes.byref(connection))
    api.duckdb_close(ctypes.byref(database))


if __name__ == "__main__":
    main(*sys.argv[1:])
