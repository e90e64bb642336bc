"""A first load with row times, `verify`, and the undo of a first load, beside a plain first load."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Command, Result, last_line, run_once
from two_days import FIRST_DAY, NEXT_DAY, load

EARLIEST = "SELECT min(_valid_from) AS earliest FROM his.account"


def time(bench: Bench, name: str, command: Command, start: Path | None, earliest: str) -> Result:
    """Exits unless the history then begins with `earliest`, which is empty if there is to be none."""
    result, folder = bench.measure("first", name, command, start)
    found = last_line(bench.varve("query", EARLIEST, "--format", "csv"), folder).strip('"')
    if not found.startswith(earliest) or bool(found) != bool(earliest):
        sys.exit(f"after {name}, the history begins at {found!r}")
    shutil.rmtree(folder)
    return result


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows)
    first = extracts / "first.csv"
    result, loaded = bench.measure("first", "varve", load(bench, "varve", first, FIRST_DAY, ()))
    yield result
    yield time(bench, "row times", load(bench, "varve", first, FIRST_DAY, ("--time-column", "opened_at")), None, "201")
    yield time(bench, "undo, alone", bench.varve("undo", "account", 1), loaded, "")
    run_once(load(bench, "varve", extracts / "next.csv", NEXT_DAY, ()), loaded)
    yield time(bench, "undo, of two", bench.varve("undo", "account", 1), loaded, NEXT_DAY)
    yield time(bench, "verify", bench.varve("verify"), loaded, FIRST_DAY)
