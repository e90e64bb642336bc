"""The daily load of 2 million rows, in each way that it is delivered, beside by-columns on the same files."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Result, last_line, run_once
from two_days import FIRST_DAY, NEXT_DAY, count_versions, load

ROWS = 2_000_000


@dataclass(frozen=True)
class Way:
    ending: str = "csv"
    flags: tuple[str, ...] = ()
    addition: str = ""  # to each balance of the second day
    after_late: bool = False  # varve has first taken the first day again, as the day before


WAYS = {
    "csv": Way(),
    "gzip": Way("csv.gz"),
    "jsonl": Way("jsonl"),
    "parquet": Way("parquet"),
    "row times": Way(flags=("--time-column", "opened_at")),
    "after late": Way(after_late=True),
    "all changed": Way(addition="1"),
}


def race(bench: Bench, name: str, way: Way, extracts: Path) -> Iterator[Result]:
    run_once(bench.sql("make-way", ending=way.ending, addition=way.addition), extracts)
    first, following = extracts / f"first-way.{way.ending}", extracts / f"next-way.{way.ending}"
    starts = {contender: bench.measure(name, starter, load(bench, starter, first, FIRST_DAY, way.flags), runs=1)[1]
              for contender, starter in (("by-columns", "plain-import"), ("varve", "varve"))}
    if way.after_late:
        run_once(load(bench, "varve", first, "2024-05-31", way.flags), starts["varve"])
    results, counts = [], set()
    for _ in range(bench.runs):  # they take turns, since a machine drifts
        for contender, start in starts.items():
            command = load(bench, contender, following, NEXT_DAY, way.flags)
            result, end = bench.measure(name, contender, command, start, runs=1)
            results.append(result)
            counts.add(last_line(count_versions(bench, contender), end))
            shutil.rmtree(end)
    if len(counts) != 1:
        sys.exit(f"{name}: the histories differ in (versions, closed versions): {counts}")
    for contender, start in starts.items():
        shutil.rmtree(start)
        yield min((result for result in results if result.contender == contender), key=lambda result: result.seconds)


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(bench.rows, ROWS))
    for name, way in WAYS.items():
        yield from race(bench, name, way, extracts)
