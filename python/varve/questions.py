"""The commands whose answers can be large."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ._arguments import Option, Value, c_key_and_options, c_options, c_text

Answer = TypeVar("Answer")


class Questions(Generic[Answer]):
    def __init__(self, ask: Callable[..., Answer]) -> None:
        self._ask = ask

    def show(self, table: str, **options: Option) -> Answer:
        """The rows as they are now, or `at` a time."""
        return self._ask("show", c_text(table), c_options(options))

    def history(self, table: str, *key: Value, **options: Option) -> Answer:
        """Every version, or those of one key."""
        return self._ask("history", c_text(table), *c_key_and_options(key, options))

    def changes(self, table: str, **options: Option) -> Answer:
        """What a `load` changed, or what differs between `from_` and `to`."""
        return self._ask("changes", c_text(table), c_options(options))

    def errors(self, table: str, **options: Option) -> Answer:
        """The rows that were rejected, or that fail a check."""
        return self._ask("errors", c_text(table), c_options(options))

    def query(self, sql: str) -> Answer:
        """The result of one statement that only reads."""
        return self._ask("query", c_text(sql))
