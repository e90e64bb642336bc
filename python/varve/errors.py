"""What a call says beside its result. The texts are the command's, so they spell an option as its flag."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from ._library import CError

if TYPE_CHECKING:
    from .results import Result


class Notice(NamedTuple):
    """A "passed over" one is a refusal or failure that `keep_going` or a sync stepped past."""

    kind: Literal["note", "warning", "passed over"]
    message: str
    hint: str

    def __str__(self) -> str:
        return _with_hint(self.message, self.hint)


class Error(Exception):
    """`result` has what the call reported all the same, such as the loads of a series before the refused one."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint
        self.result: Result | None = None
        self.notices: tuple[Notice, ...] = ()

    def __str__(self) -> str:
        return _with_hint(self.message, self.hint)

    def __reduce__(self) -> tuple[object, ...]:
        """Schedulers pickle errors, and a result cannot leave its process."""
        return type(self), self.args, {"notices": self.notices}


class Failure(Error):
    """The work could not be done, or a check has findings."""


class UsageError(Error):
    """An argument, an option or the model is wrong."""


class Refused(Error):
    """The input cannot be trusted, and nothing of it was written."""


def _with_hint(message: str, hint: str) -> str:
    """Control characters are escaped, as they may come from the data and end in a terminal."""
    text = "".join([message, *(f"\nhint: {line}" for line in hint.splitlines())])
    return "\n".join(map(printable, text.split("\n")))


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: repr(found[0])[1:-1], text)


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def error_of(error: CError) -> Error:
    kind = {1: Failure, 2: UsageError, 3: Refused}[error.status]
    return kind(decode(error.message), decode(error.hint))
