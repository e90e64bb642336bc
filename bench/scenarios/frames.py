"""From Python: a frame's load beside that of its Parquet file, and rows into polars beside DuckDB's own client."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import HERE, Bench, Result, last_line, run_once
from two_days import FIRST_DAY, NEXT_DAY, count_versions

CURRENT = "SELECT * FROM his.account_current"
SHOWN = ("SELECT id, given_name, family_name, email, address, town, plan, balance, renews_on, opened_at "
         "FROM his.account_current ORDER BY id")
# A job's arguments, and the folder in a copy of which it runs.
Job = tuple[list[object], Path | None]


def measure(bench: Bench, name: str, contender: str, job: Job) -> tuple[Result, Path]:
    """By the job's own clock."""
    clock = bench.scratch / "seconds"
    command = [HERE.parent / "scripts" / "python-env", bench.program.parent, HERE / "frame_job.py", clock, *job[0]]
    result, end = bench.measure(name, contender, list(map(str, command)), job[1], runs=1)
    return replace(result, seconds=float(clock.read_text())), end


def race(bench: Bench, name: str, jobs: dict[str, Job], ends: dict[str, Path]) -> Iterator[Result]:
    """They take turns, since a machine drifts. `ends` gets the folder in which each ran last."""
    results = []
    for contender, job in [*jobs.items()] * bench.runs:
        if contender in ends:
            shutil.rmtree(ends[contender])
        result, ends[contender] = measure(bench, name, contender, job)
        results.append(result)
    if len(counts := {last_line(count_versions(bench, "varve"), end) for end in ends.values()}) != 1:
        sys.exit(f"{name}: the histories differ in (versions, closed versions): {counts}")
    for contender in jobs:
        yield min((result for result in results if result.contender == contender), key=lambda result: result.seconds)


def run(bench: Bench) -> Iterator[Result]:
    run_once(bench.sql("accounts", "make-typed", rows=bench.rows), bench.scratch)
    ends: dict[str, Path] = {}
    for name, file, day in (("first", "first.parquet", FIRST_DAY), ("daily", "next.parquet", NEXT_DAY)):
        starts, ends = ends, {}
        yield from race(bench, name, {contender: (["load", contender, bench.scratch / file, day], starts.get(contender))
                                      for contender in ("parquet", "varve")}, ends)
    for name, query in (("show", SHOWN), ("query", CURRENT)):
        yield from race(bench, name, {"duckdb-client": (["client", query], ends["varve"]),
                                      "varve": ([name, "account" if name == "show" else query], ends["varve"])}, {})
