"""A column of each Arrow type, with its edge values and random ones."""

import datetime as dt
import random
import struct
import uuid
from decimal import Decimal

import pyarrow as pa

EPOCH = dt.datetime(1970, 1, 1)
WORDS = ["", " ", "a", "007", "1.50", "naïve", "a,b", "line\nbreak", '"quoted"', "🦆 " * 9, "longer than twelve bytes",
         *("x" * length for length in (253, 254, 255, 256))]


def whole(low, high):
    return lambda chance: chance.choice([low, high, 0, chance.randint(low, high)])


def signed(bits):
    return whole(-2**(bits - 1), 2**(bits - 1) - 1)


def double(chance):
    any_finite = struct.unpack("d", struct.pack("Q", chance.getrandbits(62) | chance.getrandbits(1) << 63))[0]
    return chance.choice([0.0, -0.0, 0.1, 1e15, 1e22, 2.0**60, 5e-324, 1.7976931348623157e308, -1e-7, any_finite,
                          chance.uniform(-1e6, 1e6)])


def decimal(digits, scale):
    return lambda chance: Decimal(f"{whole(1 - 10**digits, 10**digits - 1)(chance)}e-{scale}")


def word(chance):
    return chance.choice(WORDS)


def day(chance):
    return dt.date.fromordinal(whole(1, dt.date.max.toordinal())(chance) or 1)


def moment(per_second):
    """Often in the nights on which Oslo's clocks change."""
    def make(chance):
        second = chance.choice([chance.randint(-9 * 10**9, 9 * 10**9), 1711850400 + chance.randint(-7200, 7200),
                                1729994400 + chance.randint(-7200, 7200)])
        return second * per_second + chance.randrange(0, per_second, max(1, per_second // 10**6))
    return make


def or_null(make):
    return lambda chance: None if chance.random() < 0.2 else make(chance)


def some(make, count=None):
    return lambda chance: [or_null(make)(chance) for _ in range(count or chance.randrange(4))]


def members(**makers):
    return lambda chance: {name: or_null(make)(chance) for name, make in makers.items()}


POINT = pa.struct({"x": pa.int32(), "tag": pa.string()})
point = members(x=signed(32), tag=word)
TYPES = {
    "boolean": (pa.bool_(), lambda chance: chance.random() < 0.5),
    **{f"int{bits}": (pa.type_for_alias(f"int{bits}"), signed(bits)) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (pa.type_for_alias(f"uint{bits}"), whole(0, 2**bits - 1)) for bits in (8, 16, 32, 64)},
    "float16": (pa.float16(), lambda chance: chance.choice([0.0, 0.1, -1.5, 65504.0, 6e-8])),
    "float32": (pa.float32(), lambda chance: chance.choice([0.1, -0.0, 3e38, chance.uniform(-1e3, 1e3)])),
    "float64": (pa.float64(), double),
    "decimal32": (pa.decimal32(7, 2), decimal(7, 2)),
    "decimal64": (pa.decimal64(15, 4), decimal(15, 4)),
    **{f"decimal_{digits}_{scale}": (pa.decimal128(digits, scale), decimal(digits, scale))
       for digits, scale in [(3, 3), (4, 0), (9, 2), (18, 6), (38, 10), (38, 38)]},
    "decimal256": (pa.decimal256(20, 3), decimal(20, 3)),
    "date32": (pa.date32(), day),
    "date64": (pa.date64(), day),
    **{f"timestamp_{unit}{'_zoned' if zone else ''}": (pa.timestamp(unit, zone), moment(per_second))
       for unit, per_second in [("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)]
       for zone in (None, "America/New_York")},
    "time_s": (pa.time32("s"), whole(0, 86399)),
    "time_ms": (pa.time32("ms"), whole(0, 86399999)),
    "time_us": (pa.time64("us"), whole(0, 86399999999)),
    "time_ns": (pa.time64("ns"), whole(0, 86399999999999)),
    **{f"duration_{unit}": (pa.duration(unit), signed(40)) for unit in ("s", "ms", "us", "ns")},
    **{str(kind): (kind, word) for kind in (pa.string(), pa.large_string(), pa.string_view())},
    **{str(kind): (kind, lambda chance: chance.randbytes(chance.choice([0, 1, 20])))
       for kind in (pa.binary(), pa.large_binary(), pa.binary_view())},
    "fixed_binary": (pa.binary(16), lambda chance: chance.randbytes(16)),
    "uuid": (pa.uuid(), lambda chance: uuid.UUID(int=chance.getrandbits(128)).bytes),
    "json": (pa.json_(), lambda chance: chance.choice(['{"b": 1.0, "a": [1, null]}', '"text"', "null", "12"])),
    "dictionary": (pa.dictionary(pa.int8(), pa.string()), word),
    "dictionary_of_numbers": (pa.dictionary(pa.int32(), pa.int64()), signed(64)),
    "dictionary_of_bytes": (pa.dictionary(pa.uint8(), pa.binary()), lambda chance: bytes([chance.randrange(200)])),
    "null": (pa.null(), lambda chance: None),
    "list": (pa.list_(pa.int64()), some(signed(64))),
    "large_list": (pa.large_list(pa.string()), some(word)),
    "fixed_list": (pa.list_(pa.int16(), 2), some(signed(16), 2)),
    "list_view": (pa.list_view(pa.int32()), some(signed(32))),
    "list_of_numbers": (pa.list_(pa.struct({"half": pa.float16(), "long": pa.decimal256(9, 2), "none": pa.null()})),
                        some(members(half=lambda chance: chance.uniform(-9, 9), long=decimal(9, 2)))),
    "list_of_times": (pa.list_(pa.timestamp("us", "UTC")), some(moment(10**6))),
    "list_of_booleans": (pa.list_(pa.bool_()), some(lambda chance: chance.random() < 0.5)),
    "list_of_lists": (pa.list_(pa.list_(pa.string())), some(some(word))),
    "list_of_structs": (pa.list_(POINT), some(point)),
    "list_of_dictionary": (pa.list_(pa.dictionary(pa.int32(), pa.string())), some(word)),
    "struct": (POINT, point),
    "struct_of_structs": (pa.struct({"a": pa.struct({"b": POINT}), "c": POINT}), members(a=members(b=point), c=point)),
    "struct_of_all": (
        pa.struct({"list": pa.list_(POINT), "fixed": pa.list_(POINT, 2), "wait": pa.duration("ms"), "day": pa.date32(),
                   "kind": pa.dictionary(pa.int32(), pa.string()), "text": pa.large_string(), "flag": pa.bool_()}),
        members(list=some(point), fixed=some(point, 2), wait=signed(30), day=day, kind=word, text=word,
                flag=lambda chance: chance.random() < 0.5)),
    "map": (pa.map_(pa.string(), POINT),
            lambda chance: [(key, or_null(point)(chance)) for key in chance.sample("abc", 2)]),
}


def make_table(rows, seed=1, names=TYPES):
    chance = random.Random(seed)
    columns = {name: pa.array([or_null(TYPES[name][1])(chance) for _ in range(rows)], TYPES[name][0]) for name in names}
    return pa.table({"id": range(rows), **columns})
