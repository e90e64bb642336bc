"""Python's values as the texts and lists that varve.h takes."""

import ctypes
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from numbers import Number
from typing import TypeAlias
from uuid import UUID

from .errors import UsageError

FilePath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = FilePath | bool | int | float | Decimal | date | timedelta | bytes | UUID | None
Option: TypeAlias = Value | Sequence[Value]


def spell(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value:f}"
        case str() | os.PathLike():
            return os.fspath(value)
        case date():
            return value.isoformat()
        case timedelta():
            return f"{value.total_seconds():f}"
        case bytes():
            return value.hex()
        case Number() | UUID():
            return str(value)
    raise UsageError(f"a {type(value).__name__} is no value for varve", "give a text, a number, a time or a path")


def c_text(value: object) -> bytes:
    text = spell(value)
    if "\0" in text:
        raise UsageError(f"{text!r} has a NUL character", "leave it out")
    return text.encode(errors="surrogateescape")


def c_optional(value: object) -> bytes | None:
    return None if value is None else c_text(value)


def c_list(values: Iterable[object]) -> "ctypes.Array[ctypes.c_char_p]":
    texts = [c_text(value) for value in values]
    return (ctypes.c_char_p * (len(texts) + 1))(*texts, None)


def _spell_list(name: str, items: Sequence[object]) -> str:
    texts = list(map(spell, items))
    if name == "diff":
        return " ".join(texts)
    if name == "key":
        return ",".join(texts)
    return ",".join('"' + text.replace('"', '""') + '"' for text in texts)


def c_options(options: Mapping[str, Option]) -> "ctypes.Array[ctypes.c_char_p]":
    """`known_at` is known-at and `from_` is from. None leaves an option out."""
    words: list[object] = []
    for keyword, value in options.items():
        name = keyword.rstrip("_").replace("_", "-")
        if value is not None:
            words += [name, _spell_list(name, value) if isinstance(value, list | tuple) else value]
    return c_list(words)


def c_key_and_options(key: Sequence[object], options: Mapping[str, Option]) -> tuple[object, object]:
    """None is NULL, and "" is empty text. The library is told a word for NULL that no part has."""
    null = "NULL" + "_" * sum(len(spell(part)) for part in key if part is not None)
    return c_list(null if part is None else part for part in key), c_options({**options, "null_as": null})
