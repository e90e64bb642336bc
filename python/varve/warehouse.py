"""A method for each command. Its flags are keywords: `--known-at` is `known_at`, and `--from` is `from_`."""

import os
import sys
from collections.abc import Iterable, Mapping
from ctypes import byref
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from . import _arrow
from ._arguments import FilePath, Option, Value, c_key_and_options, c_list, c_optional, c_options, c_text
from ._call import Progress
from ._caller import Caller
from .errors import UsageError
from .questions import Questions
from .results import Result, Stream


class Frame(Protocol):
    """Anything that gives an Arrow stream: a frame of polars or pandas, a table or a reader of pyarrow, a result."""

    def __arrow_c_stream__(self) -> object: ...


Files: TypeAlias = FilePath | Iterable[FilePath]


def open(db: FilePath | None = None, *, model: FilePath | None = None, wait: Value = None, memory: str | None = None,
         progress: Progress | None = None) -> "Warehouse":
    """`db` is a path or a URL; without it, VARVE_DB or the model names it. `progress` gets a task, done and total."""
    settings: dict[str, Option] = {"db": _anchored(db), "model": _anchored(model), "wait": wait, "memory": memory}
    return Warehouse(Caller(settings, progress))


class Warehouse(Questions[Result]):
    """It holds the warehouse only during a call, and reads the model file anew for each. Threads may share it.

    `stream` has the same questions, for answers that are larger than memory: warehouse.stream.history("customer").
    """

    def __init__(self, caller: Caller) -> None:
        super().__init__(caller.result)
        self.stream: Questions[Stream] = Questions(caller.stream)
        self._caller = caller

    def close(self) -> None:
        """Results stay readable."""
        self._caller.is_closed = True

    def __enter__(self) -> "Warehouse":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def interrupt(self) -> None:
        """Makes the calls that other threads are running roll back and fail."""
        self._caller.interrupt()

    # Writing

    def load(self, table: str, data: Files | Frame | None = None, **options: Option) -> Result:
        """Loads files or a frame; without either, the option `query` or the table's source."""
        if hasattr(data, "__arrow_c_stream__"):
            return self._load_frame("load_arrow", table, data, options)
        return self._ask("load", c_text(table), _files(data), c_options(options))

    def import_(self, table: str, data: FilePath | Frame | None = None, *, style: str, **options: Option) -> Result:
        """Adopts the history that another tool kept."""
        options["style"] = style
        if hasattr(data, "__arrow_c_stream__"):
            return self._load_frame("import_arrow", table, data, options)
        return self._ask("import", c_text(table), c_optional(data), c_options(options))

    def sync(self, *names: str, **options: Option) -> Result:
        """Loads what is new in these sources and tables, or in all."""
        return self._ask("sync", c_list(names) if names else None, c_options(options))

    def undo(self, table: str, **options: Option) -> Result:
        """Withdraws the table's latest load, or the one that `load` names."""
        return self._ask("undo", c_text(table), c_options(options))

    def apply(self, **options: Option) -> Result:
        """Brings the warehouse in line with the model file."""
        return self._ask("apply", c_options(options))

    def init(self, files: Files, **options: Option) -> str:
        """Writes a model that suits these extracts or this database, and returns it."""
        return self._caller.text("init", _files(files), c_options(options))

    # Repairing; what destroys something needs yes=True

    def erase(self, table: str, *key: Value, **options: Option) -> Result:
        """Removes the values of a key for good, or those of the option `keys` or `column`."""
        return self._ask("erase", c_text(table), *c_key_and_options(key, options))

    def drop(self, table: str, **options: Option) -> Result:
        """Removes a table with its history."""
        return self._ask("drop", c_text(table), c_options(options))

    def rename(self, table: str, new_name: str, **options: Option) -> Result:
        return self._ask("rename", c_text(table), c_text(new_name), c_options(options))

    def rebuild(self, table: str, **options: Option) -> Result:
        """Rewrites the history under the model file."""
        return self._ask("rebuild", c_text(table), c_options(options))

    def prune(self, table: str | None = None, **options: Option) -> Result:
        """Removes the versions that ended before `before`, or before each table's retention."""
        return self._ask("prune", c_optional(table), c_options(options))

    def maintain(self, *tables: str, **options: Option) -> Result:
        """Compacts the files of these tables, or of all."""
        return self._ask("maintain", c_list(tables) if tables else None, c_options(options))

    def copy(self, to: FilePath, **options: Option) -> Result:
        """Copies the whole warehouse into an empty one."""
        return self._ask("copy", c_options({"to": to, **options}))

    # Reading

    def tables(self) -> Result:
        return self._ask("tables")

    def contracts(self) -> Result:
        return self._ask("contracts")

    def lineage(self) -> Result:
        """What each table, published table and view reads."""
        return self._ask("lineage")

    def log(self, table: str | None = None, **options: Option) -> Result:
        return self._ask("log_page", c_optional(table), c_options(options))

    def times(self, table: str, **options: Option) -> Result:
        """The times at which the table may have changed."""
        return self._ask("times", c_text(table), c_options(options))

    def syncs(self, **options: Option) -> Result:
        """The newest syncs, with a row for each refusal and failure."""
        return self._ask("syncs", c_options(options))

    def revision(self) -> str:
        """A text that changes with every write to the warehouse."""
        return self._caller.text("revision")

    def objects(self, name: str | None = None, **options: Option) -> Result:
        """The history of definitions. diff=(1, 2) compares two versions."""
        return self._ask("objects", c_optional(name), c_options(options))

    def status(self, table: str | None = None, *, check: bool = True, **options: Option) -> Result:
        """A row for each table. With `check`, a Failure unless every state is "ok"."""
        return self._ask("status", c_optional(table), c_options(options), check=check)

    def verify(self, table: str | None = None, *, check: bool = True) -> Result:
        """A row for each finding. With `check`, a Failure if there is any."""
        return self._ask("verify", c_optional(table), check=check)

    def model(self, *, for_: str | None = None) -> str:
        """The applied model as YAML, or what the tool `for_` needs to know of it."""
        return self._caller.text("model") if for_ is None else self._caller.text("model_for", c_text(for_))

    def sql(self, table: str, **options: Option) -> str:
        """The table's storage, views and load, as SQL that runs without varve."""
        return self._caller.text("sql", c_text(table), c_options(options))

    # Snapshots, which show(snapshot=NUMBER) reads

    def snapshot_create(self, date: Value, **options: Option) -> Result:
        return self._ask("snapshot_create", c_options({"date": date, **options}))

    def snapshot_drop(self, snapshot: int, **options: Option) -> Result:
        return self._ask("snapshot_drop", c_text(snapshot), c_options(options))

    def snapshot_list(self, snapshot: int | None = None) -> Result:
        """All snapshots, or the deliveries and digests of one."""
        return self._ask("snapshot_list", c_optional(snapshot))

    def snapshot_verify(self, snapshot: int | None = None, *, check: bool = True) -> Result:
        return self._ask("snapshot_verify", c_optional(snapshot), check=check)

    def _load_frame(self, name: str, table: str, frame: Any, options: dict[str, Option]) -> Result:
        capsule = _without_row_labels(frame).__arrow_c_stream__()
        return self._ask(name, c_text(table), byref(_arrow.stream_in(capsule)), c_options(options))


def _anchored(place: FilePath | None) -> FilePath | None:
    """A later change of the working folder must not lead to another warehouse."""
    is_path = place and "://" not in os.fspath(place) and not os.fspath(place).startswith("$")
    return Path(place).absolute() if place and is_path else place


def _files(files: object) -> object:
    """An empty list is most likely a pattern that matched nothing, and must not stand for the table's source."""
    if files is None:
        return None
    paths = list(files) if isinstance(files, Iterable) and not isinstance(files, str | Mapping) else [files]
    if not paths:
        raise UsageError("the list of files is empty", "check the pattern that made it")
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise UsageError(f"a {type(files).__name__} is neither files nor a frame",
                         "give paths, or a frame that has __arrow_c_stream__; collect() a lazy one first")
    return c_list(paths)


def _without_row_labels(frame: Any) -> Any:
    """pandas would deliver the index that a filter or a sort leaves as a column, whose every change is a version."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        named = [name for name in frame.index.names if name is not None and name not in frame.columns]
        return (frame.reset_index(named) if named else frame).reset_index(drop=True)
    return frame
