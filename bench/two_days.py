"""A race on DuckDB: each contender loads the first day, and from there each form of the next."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Command, Result, last_line

FIRST_DAY, NEXT_DAY = "2024-06-01", "2024-06-02"
# What makes a contender's first load, where it does not itself.
STARTERS = {"by-columns": "plain-import"}


def load(bench: Bench, contender: str, file: Path, at: str, flags: tuple[object, ...]) -> Command:
    if contender == "varve":
        return bench.varve("load", "account", file, "--key", "id", "--at", at, *flags)
    return bench.sql(contender, file=file, at=at)


def count_versions(bench: Bench, contender: str) -> Command:
    if contender == "varve":
        query = "SELECT count(*) AS versions, count(_valid_to) AS closed FROM his.account"
        return bench.varve("query", query, "--format", "csv")
    return bench.sql("count-versions")


def race(bench: Bench, baselines: list[str], first: Path, nexts: dict[str, Path],
         *flags: object) -> Iterator[Result]:
    """`flags` are varve's. Exits unless all end with the same numbers of versions."""
    counts: dict[str, dict[str, str]] = {name: {} for name in nexts}
    for contender in (*baselines, "varve"):
        starter = STARTERS.get(contender, contender)
        result, loaded = bench.measure("first", starter, load(bench, starter, first, FIRST_DAY, flags))
        yield result
        for name, file in nexts.items():
            result, folder = bench.measure(name, contender, load(bench, contender, file, NEXT_DAY, flags), loaded)
            counts[name][contender] = last_line(count_versions(bench, contender), folder)
            shutil.rmtree(folder)
            yield result
        shutil.rmtree(loaded)
    if any(len(set(sizes.values())) != 1 for sizes in counts.values()):
        sys.exit(f"the histories differ in (versions, closed versions): {counts}")
