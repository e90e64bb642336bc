"""The rows that a call gives. polars, pyarrow, pandas and DuckDB take either kind, through Arrow."""

import operator
import weakref
from collections.abc import Iterator, Sequence
from ctypes import byref, c_size_t, c_void_p
from itertools import islice

from . import _arrow, _display
from ._arguments import FilePath, c_text
from ._call import Call
from ._library import VARVE_UUID, CError, library
from .errors import Notice, UsageError, error_of
from .row import Row, row_maker


class Result:
    """Rows in memory, to be read any number of times. The warehouse is free again."""

    def __init__(self, rows: c_void_p, call: Call) -> None:
        self._uuids = _find_uuids(rows)
        self._frame, error = c_void_p(), CError()
        if library.varve_rows_to_frame(rows, byref(self._frame), byref(error)):
            raise error_of(error)
        weakref.finalize(self, library.varve_frame_free, self._frame).atexit = False
        self.columns = tuple(field.name for field in _arrow.read_fields(self.__arrow_c_stream__()))
        self.notices: Sequence[Notice] = call.notices

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        capsule = _arrow.new_capsule()
        library.varve_frame_to_arrow(self._frame, byref(_arrow.stream_in(capsule)))
        return capsule

    def __len__(self) -> int:
        return int(library.varve_frame_length(self._frame))

    def __iter__(self) -> Iterator[Row]:
        return self._rows_from(0)

    def __getitem__(self, place: int) -> Row:
        return next(self._rows_from(range(len(self))[operator.index(place)]))

    def __repr__(self) -> str:
        return _display.as_text(self.columns, list(islice(self, _display.SHOWN_ROWS)), len(self))

    def _repr_html_(self) -> str:
        return _display.as_html(self.columns, list(islice(self, _display.SHOWN_ROWS)), len(self))

    def _rows_from(self, first: int) -> Iterator[Row]:
        return map(row_maker(self.columns), _arrow.read_rows(self.__arrow_c_stream__(), self._uuids, first))


class Stream:
    """Rows that can be read once, in bounded memory. They hold the warehouse until their end."""

    def __init__(self, rows: c_void_p, call: Call) -> None:
        self._rows = rows
        self._uuids = _find_uuids(rows)
        self._call = call
        self._unread = weakref.finalize(self, library.varve_rows_free, rows)
        self.notices: Sequence[Notice] = call.notices

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        capsule, error = _arrow.new_capsule(), CError()
        stream = _arrow.stream_in(capsule)
        self._call.run(lambda: int(library.varve_rows_to_arrow(self._take(), byref(stream), byref(error))))
        if error.status:
            raise error_of(error)
        return capsule

    def __iter__(self) -> Iterator[Row]:
        capsule = self.__arrow_c_stream__()
        names = tuple(field.name for field in _arrow.read_fields(capsule))
        return map(row_maker(names), _arrow.read_rows(capsule, self._uuids))

    def write_parquet(self, path: FilePath) -> None:
        target, error = c_text(path), CError()

        def write() -> None:
            rows = self._take()
            library.varve_rows_write_parquet(rows, target, byref(error))
            library.varve_rows_free(rows)

        self._call.run(write)
        if error.status:
            raise error_of(error)

    def close(self) -> None:
        """Gives up the rows, unless a reader has taken them. Those go with that reader."""
        self._unread()

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<varve.Stream, {'unread' if self._unread.alive else 'used up'}>"

    def _take(self) -> c_void_p:
        if not self._unread.detach():
            raise UsageError("the stream was read or closed before",
                             "ask again, or without `.stream` for a result that can be read again")
        return self._rows


def _find_uuids(rows: c_void_p) -> set[int]:
    """Arrow has them as strings."""
    width = library.varve_rows_width(rows) if rows else 0
    return {i for i in range(width) if library.varve_rows_exact_type(rows, c_size_t(i)) == VARVE_UUID}
