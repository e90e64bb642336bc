"""Calls varve_NAME(handle, ARGUMENT..., &outcome, &error), for each kind of outcome."""

import ctypes
from collections.abc import Callable, Mapping
from ctypes import byref, c_void_p
from typing import TypeVar

from ._arguments import Option
from ._call import Call, Progress
from ._library import CError, libc, library
from .errors import Error, UsageError, error_of
from .results import Result, Stream

Outcome = TypeVar("Outcome")


class Caller:
    def __init__(self, settings: Mapping[str, Option], progress: Progress | None) -> None:
        Call(settings)  # so that a wrong setting shows now
        self.is_closed = False
        self._settings = settings
        self._progress = progress
        self._running: set[Call] = set()

    def interrupt(self) -> None:
        for call in self._running.copy():
            call.is_stopping = True

    def result(self, name: str, *arguments: object, check: bool = True) -> Result:
        """Without `check`, rows that come with a failure are a result too."""
        def work(call: Call) -> Result:
            rows, error = _invoke(call, name, arguments)
            result = Result(rows, call)
            if error.status and (check or not rows):
                failure = error_of(error)
                failure.result = result if rows else None
                raise failure
            return result

        return self._run(work)

    def stream(self, name: str, *arguments: object) -> Stream:
        return self._run(lambda call: Stream(_need(call, name, arguments), call))

    def text(self, name: str, *arguments: object) -> str:
        def work(call: Call) -> str:
            text = _need(call, name, arguments)
            try:
                return ctypes.string_at(text).decode()
            finally:
                libc.free(text)

        return self._run(work)

    def _run(self, work: Callable[[Call], Outcome]) -> Outcome:
        if self.is_closed:
            raise UsageError("the warehouse was closed", "make the call within its `with` block, or open it again")
        call = Call(self._settings, self._progress)
        self._running.add(call)
        try:
            return call.run(lambda: work(call))
        except Error as error:
            error.notices = tuple(call.notices)
            raise
        finally:
            self._running.discard(call)


def _invoke(call: Call, name: str, arguments: tuple[object, ...]) -> tuple[c_void_p, CError]:
    outcome, error = c_void_p(), CError()
    getattr(library, f"varve_{name}")(call.handle, *arguments, byref(outcome), byref(error))
    return outcome, error


def _need(call: Call, name: str, arguments: tuple[object, ...]) -> c_void_p:
    outcome, error = _invoke(call, name, arguments)
    if error.status:
        raise error_of(error)
    return outcome
