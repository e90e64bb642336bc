"""Small tables by the hundred: their rows, their models, and a warehouse of either engine."""

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from harness import DATABASE, Bench, Result, last_line, run_once
from servers import Server, ask

ENGINES = ("duckdb", "postgres")
# The contenders, by their numbers of tables.
SIZES = {"varve": 20, "200-tables": 200}
ROWS = 100


def day(number: int) -> date:
    return date(2020, 1, 1) + timedelta(number)


def write_extract(folder: Path, table: str, number: int) -> Path:
    """That day's file, in which one row in twenty has changed. It is not fresh, or sync would read it again."""
    path = folder / f"{table}-{day(number)}.csv"
    rows = (f"{i},name {i},city {i % 7},{i + number * (i % 20 == 0)},2020-01-01\n" for i in range(ROWS))
    path.write_text("id,name,city,amount,opened\n" + "".join(rows))
    os.utime(path, (1e9, 1e9))
    return path


def table_names(count: int) -> list[str]:
    return [f"t{i}" for i in range(count)]


def file_model(tables: Iterable[str], **settings: str) -> dict[str, object]:
    return {"tables": {name: {"key": ["id"], "source": {"files": f"{name}-*.csv", "at": "name"}, **settings}
                       for name in tables}}


@dataclass
class Warehouse:
    bench: Bench
    folder: Path  # with its varve.yml
    location: str

    def time(self, load: str, contender: str, *words: object) -> Result:
        os.sync()
        timing = run_once(self.bench.varve(*words, db=self.location), self.folder)
        return Result(load, contender, *timing, self.stored() / 1e6)

    def stored(self) -> int:
        if self.location == DATABASE:
            return (self.folder / DATABASE).stat().st_size
        return int(ask(self.location, "SELECT pg_database_size(current_database())")[0])

    def rest(self) -> None:
        """As a night's autovacuum would."""
        if self.location != DATABASE:
            ask(self.location, "VACUUM ANALYZE")

    def expect(self, query: str, count: int) -> None:
        command = self.bench.varve("query", query, "--format", "csv", db=self.location)
        if (found := int(last_line(command, self.folder))) != count:
            sys.exit(f"{query} gives {found}, not {count}")


def new_warehouse(bench: Bench, model: dict[str, object], server: Server | None) -> Warehouse:
    """An empty one: on the server, or else on DuckDB."""
    os.environ["XDG_CACHE_HOME"] = str(bench.scratch / "cache")
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    (folder / "varve.yml").write_text(json.dumps(model))
    return Warehouse(bench, folder, server.fresh() if server else DATABASE)


def fastest(results: Iterable[Result]) -> Iterator[Result]:
    """Of each load and contender, in the order of their first runs."""
    best: dict[tuple[str, str], Result] = {}
    for result in results:
        key = result.load, result.contender
        best[key] = min(best.get(key, result), result, key=lambda each: each.seconds)
    yield from best.values()
