"""One call of the library, with a handle of its own.

It runs on another thread, since Python handles a signal only between its own instructions. The
caller's thread meanwhile passes on its notices, and turns any exception, such as Ctrl-C's, into an
interrupt.
"""

import logging
import queue
import threading
import weakref
from collections.abc import Callable, Mapping
from ctypes import byref, c_void_p
from typing import TypeAlias, TypeVar

from ._arguments import Option, c_options
from ._library import CError, Listener, OnNotice, OnProgress, library
from .errors import Failure, Notice, decode, error_of

Progress: TypeAlias = Callable[[str, int, int], object]
Outcome = TypeVar("Outcome")
LOOK_EVERY = 0.02  # seconds
KEPT_NOTICES = 1000  # a sync that follows a log has no end
log = logging.getLogger("varve")


class Call:
    def __init__(self, settings: Mapping[str, Option], progress: Progress | None = None) -> None:
        self.handle = c_void_p()
        self.notices: list[Notice] = []
        self.is_stopping = False
        self._progress = progress
        self._events: queue.SimpleQueue[Notice | tuple[str, int, int] | None] = queue.SimpleQueue()
        error = CError()
        if library.varve_open(c_options(settings), byref(self.handle), byref(error)):
            raise error_of(error)
        self._listener = _listener_for(self._events.put)
        library.varve_listen(self.handle, byref(self._listener))
        weakref.finalize(self, library.varve_close, self.handle).atexit = False

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        outcomes: list[Outcome] = []
        errors: list[BaseException] = []

        def do_work() -> None:
            try:
                if self.is_stopping:
                    raise Failure("interrupted")
                outcomes.append(work())
            except BaseException as error:
                errors.append(error)
            self._events.put(None)

        worker = threading.Thread(target=do_work, name="varve")
        try:
            worker.start()
            self._follow()
        except BaseException:
            self.is_stopping = True
            while worker.is_alive():
                library.varve_interrupt(self.handle)
                worker.join(LOOK_EVERY)
            errors.clear()
            raise
        if errors:
            raise errors.pop()
        return outcomes.pop()

    def _follow(self) -> None:
        while True:
            # Again and again, because a call starts by forgetting an interrupt.
            if self.is_stopping:
                library.varve_interrupt(self.handle)
            try:
                event = self._events.get(timeout=LOOK_EVERY)
            except queue.Empty:
                continue
            if event is None:
                return
            if isinstance(event, Notice):
                self.notices.append(event)
                del self.notices[:-KEPT_NOTICES]
                log.log(logging.INFO if event.kind == "note" else logging.WARNING, "%s", event)
            elif self._progress:
                self._progress(*event)


def _listener_for(put: Callable[[Notice | tuple[str, int, int]], None]) -> Listener:
    def on_notice(_: object, kind: int, message: bytes, hint: bytes | None) -> None:
        put(Notice(("note", "warning", "passed over")[kind], decode(message), decode(hint)))

    def on_progress(_: object, task: bytes, done: int, total: int) -> None:
        put((decode(task), done, total))

    return Listener(OnNotice(on_notice), OnProgress(on_progress))
