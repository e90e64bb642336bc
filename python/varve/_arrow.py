"""Arrow's C streams: in and out of capsules, and read as Python's values. It reads only the types that varve gives."""

import ctypes
from collections.abc import Callable, Container, Iterator
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p, py_object
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple
from uuid import UUID

from ._library import capsule_destructor, libc
from .errors import Failure, decode

CAPSULE_NAME = b"arrow_array_stream"
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
# DuckDB's infinities, which only a query can give.
ENDLESS_DAYS = {2**31 - 1: date.max, 1 - 2**31: date.min}
ENDLESS_TIMES = {2**63 - 1: datetime.max.replace(tzinfo=timezone.utc),
                 1 - 2**63: datetime.min.replace(tzinfo=timezone.utc)}
Release = CFUNCTYPE(None, c_void_p)


class CSchema(Structure):
    pass


class CArray(Structure):
    pass


class CStream(Structure):
    _fields_ = [("get_schema", CFUNCTYPE(c_int, c_void_p, c_void_p)),
                ("get_next", CFUNCTYPE(c_int, c_void_p, c_void_p)),
                ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)), ("release", Release), ("private_data", c_void_p)]


CSchema._fields_ = [("format", c_char_p), ("name", c_char_p), ("metadata", c_void_p), ("flags", c_int64),
                    ("n_children", c_int64), ("children", POINTER(POINTER(CSchema))), ("dictionary", c_void_p),
                    ("release", Release), ("private_data", c_void_p)]
CArray._fields_ = [("length", c_int64), ("null_count", c_int64), ("offset", c_int64), ("n_buffers", c_int64),
                   ("n_children", c_int64), ("buffers", POINTER(c_void_p)), ("children", POINTER(POINTER(CArray))),
                   ("dictionary", c_void_p), ("release", Release), ("private_data", c_void_p)]

# Prototypes of its own, as other packages may set those of ctypes.pythonapi.
_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", ctypes.pythonapi))
_open_capsule = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
# A capsule keeps only the address of its name, and may outlive this module.
ctypes.pythonapi.Py_IncRef(py_object(CAPSULE_NAME))


class Field(NamedTuple):
    name: str
    format: str


def new_capsule() -> object:
    """With a stream that is yet to be filled. The capsule releases it, unless a reader has taken it."""
    return _new_capsule(libc.calloc(c_size_t(1), c_size_t(ctypes.sizeof(CStream))), CAPSULE_NAME, capsule_destructor)


def stream_in(capsule: object) -> CStream:
    stream = CStream.from_address(_open_capsule(capsule, CAPSULE_NAME))
    stream.capsule = capsule  # which owns its memory
    return stream


def release(struct: CSchema | CArray | CStream) -> None:
    if struct.release:
        struct.release(byref(struct))


def read_fields(capsule: object) -> list[Field]:
    stream, schema = stream_in(capsule), CSchema()
    stream.get_schema(byref(stream), byref(schema))
    try:
        return [Field(decode(child[0].name), decode(child[0].format)) for child in schema.children[:schema.n_children]]
    finally:
        release(schema)


def read_rows(capsule: object, uuids: Container[int], first: int = 0) -> Iterator[tuple[Any, ...]]:
    """From that row on, with the columns at `uuids` as such. It decodes in growing steps, so a few rows cost little."""
    forms = ["uuid" if i in uuids else field.format for i, field in enumerate(read_fields(capsule))]
    stream, batch, step = stream_in(capsule), CArray(), 16
    while not stream.get_next(byref(stream), byref(batch)):
        if not batch.release:
            return
        try:
            while first < batch.length:
                rows = range(first, min(first + step, batch.length))
                yield from zip(*(_read_column(form, batch.children[i][0], rows) for i, form in enumerate(forms)),
                               strict=True)
                first, step = rows.stop, min(2 * step, 4096)
            first -= batch.length
        finally:
            release(batch)
    message, _, hint = decode(stream.get_last_error(byref(stream))).partition("\nhint: ")
    raise Failure(message, hint)


def _numbers(address: int, kind: Any, rows: range) -> list[Any]:
    return list((kind * rows.stop).from_address(address)[rows.start:])


def _bits(address: int, rows: range) -> list[bool]:
    start = rows.start // 8
    octets = ctypes.string_at(address + start, (rows.stop + 7) // 8 - start)
    return [octets[row // 8 - start] >> row % 8 & 1 == 1 for row in rows]


def _pieces(address: int, offsets: list[int] | range) -> list[bytes]:
    whole = ctypes.string_at(address + offsets[0], offsets[-1] - offsets[0])
    return [whole[start - offsets[0]:end - offsets[0]] for start, end in pairwise(offsets)]


def _read_raw(form: str, buffers: Any, rows: range) -> list[Any]:
    if form == "b":
        return _bits(buffers[1], rows)
    if form in ("u", "z", "uuid"):
        return _pieces(buffers[2], _numbers(buffers[1], ctypes.c_int32, range(rows.start, rows.stop + 1)))
    if form.startswith("d:"):
        return _pieces(buffers[1], range(16 * rows.start, 16 * rows.stop + 1, 16))
    return _numbers(buffers[1], {"g": ctypes.c_double, "tdD": ctypes.c_int32}.get(form, c_int64), rows)


def _converter(form: str) -> Callable[[Any], object]:
    if form.startswith("d:"):
        scale = form.partition(",")[2]
        return lambda raw: Decimal(f"{int.from_bytes(raw, 'little', signed=True)}e-{scale}")
    converters: dict[str, Callable[[Any], object]] = {
        "u": bytes.decode,
        "uuid": lambda raw: UUID(raw.decode()),
        "tdD": lambda days: ENDLESS_DAYS.get(days) or EPOCH.date() + timedelta(days),
        "tsu:UTC": lambda micros: ENDLESS_TIMES.get(micros) or EPOCH + timedelta(microseconds=micros),
    }
    return converters.get(form, lambda raw: raw)


def _read_column(form: str, column: CArray, rows: range) -> list[object]:
    raws, convert = _read_raw(form, column.buffers, rows), _converter(form)
    if not column.null_count:
        return list(map(convert, raws))
    validity = _bits(column.buffers[0], rows)
    return [convert(raw) if is_valid else None for raw, is_valid in zip(raws, validity, strict=True)]
