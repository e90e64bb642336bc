"""Usage: duck.py LIBDUCKDB DATABASE SQL    Runs SQL through DuckDB's C API.

Prints the first row of the last statement, as integers. The baselines run as this process, so it
imports as little as it can.
"""

import ctypes
import sys


def main(library: str, path: str, sql: str) -> None:
    api = ctypes.CDLL(library)
    api.duckdb_result_error.restype = ctypes.c_char_p
    api.duckdb_value_int64.restype = ctypes.c_int64
    api.duckdb_value_int64.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64]
    database, connection = ctypes.c_void_p(), ctypes.c_void_p()
    result = (ctypes.c_uint64 * 6)()  # a duckdb_result

    if api.duckdb_open(path.encode(), ctypes.byref(database)) != 0:
        sys.exit(f"DuckDB cannot open {path}")
    if api.duckdb_connect(database, ctypes.byref(connection)) != 0:
        sys.exit(f"DuckDB cannot connect to {path}")
    if api.duckdb_query(connection, sql.encode(), result) != 0:
        sys.exit(api.duckdb_result_error(result).decode())
    if api.duckdb_row_count(result):
        columns = range(api.duckdb_column_count(result))
        print(*(api.duckdb_value_int64(result, column, 0) for column in columns), sep=",")
    api.duckdb_destroy_result(result)
    api.duckdb_disconnect(ctypes.byref(connection))
    api.duckdb_close(ctypes.byref(database))  # writes the checkpoint, which is part of a load


if __name__ == "__main__":
    main(*sys.argv[1:])
