"""One row of a result."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, SupportsIndex


class Row(tuple[Any, ...]):
    """A tuple that also takes a column's name, as in row["id"]. dict(row) has them all."""

    __slots__ = ()
    _names: ClassVar[tuple[str, ...]] = ()

    def keys(self) -> tuple[str, ...]:
        return self._names

    def __getitem__(self, place: str | SupportsIndex | slice) -> Any:
        if not isinstance(place, str):
            return super().__getitem__(place)
        if place not in self._names:
            raise KeyError(place)
        return super().__getitem__(self._names.index(place))

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self._names, self, strict=True))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _make_row, (self._names, tuple(self))


@lru_cache(maxsize=64)
def row_maker(names: tuple[str, ...]) -> Callable[[Sequence[object]], Row]:
    return type("Row", (Row,), {"__slots__": (), "_names": names})


def _make_row(names: tuple[str, ...], values: Sequence[object]) -> Row:
    return row_maker(names)(values)
