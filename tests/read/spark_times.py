"""Write a Parquet file of one row with the timestamps of Spark and Hive, which DuckDB cannot write.

Usage: spark_times.py FILE    Each time is 2024-03-04 05:06:07.8 in UTC.
"""

import struct
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

I32, I64, BINARY, LIST, STRUCT = 5, 6, 8, 9, 12  # of Thrift's compact protocol
INT64, INT96 = 2, 3
REQUIRED, PLAIN, RLE = 0, 0, 3
TIMESTAMP_MILLIS, TIMESTAMP_MICROS = 9, 10
JULIAN_DAY_OF_1970 = 2440588


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def encode(kind, value):
    if kind == BINARY:
        return varint(len(value)) + value.encode()
    if kind == LIST:
        inner, items = value
        return bytes([len(items) * 16 + inner]) + b"".join(encode(inner, item) for item in items)
    if kind == STRUCT:
        steps = [later - earlier for earlier, later in zip([0, *value], value, strict=False)]
        fields = zip(steps, value.values(), strict=True)
        return b"".join(bytes([step * 16 + field[0]]) + encode(*field) for step, field in fields) + b"\0"
    return varint(value * 2)


def leaf(name, physical, converted=None):
    node = {1: (I32, physical), 3: (I32, REQUIRED), 4: (BINARY, name)}
    return node if converted is None else node | {6: (I32, converted)}


def chunk(content, path, physical, value):
    """Append a page to the content, and describe it."""
    header = {1: (I32, 1), 2: (I32, PLAIN), 3: (I32, RLE), 4: (I32, RLE)}
    size = (I32, len(value))
    page = encode(STRUCT, {1: (I32, 0), 2: size, 3: size, 5: (STRUCT, header)}) + value
    start, size = (I64, len(content)), (I64, len(page))
    content += page
    details = {1: (I32, physical), 2: (LIST, (I32, [PLAIN])), 3: (LIST, (BINARY, path)), 4: (I32, 0)}
    return {2: start, 3: (STRUCT, details | {5: (I64, 1), 6: size, 7: size, 9: start})}


def main():
    since = datetime(2024, 3, 4, 5, 6, 7, 800000, UTC) - datetime.fromtimestamp(0, UTC)
    micros = since // timedelta(microseconds=1)
    int96 = struct.pack("<qi", micros % 86_400_000_000 * 1000, JULIAN_DAY_OF_1970 + since.days)
    schema = [
        {4: (BINARY, "spark_schema"), 5: (I32, 5)},
        {3: (I32, REQUIRED), 4: (BINARY, "nested"), 5: (I32, 1)},
        leaf("at", INT96),
        leaf("id", INT64),
        leaf("int96", INT96),
        leaf("millis", INT64, TIMESTAMP_MILLIS),
        leaf("micros", INT64, TIMESTAMP_MICROS),
    ]
    content = bytearray(b"PAR1")
    chunks = [
        chunk(content, ["nested", "at"], INT96, int96),
        chunk(content, ["id"], INT64, struct.pack("<q", 1)),
        chunk(content, ["int96"], INT96, int96),
        chunk(content, ["millis"], INT64, struct.pack("<q", micros // 1000)),
        chunk(content, ["micros"], INT64, struct.pack("<q", micros)),
    ]
    group = {1: (LIST, (STRUCT, chunks)), 2: (I64, len(content)), 3: (I64, 1)}
    footer = {1: (I32, 1), 2: (LIST, (STRUCT, schema)), 3: (I64, 1), 4: (LIST, (STRUCT, [group]))}
    ending = encode(STRUCT, footer)
    Path(sys.argv[1]).write_bytes(content + ending + struct.pack("<i", len(ending)) + b"PAR1")


if __name__ == "__main__":
    main()
