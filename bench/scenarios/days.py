"""A hundred days of a million rows, of which 1% change each day."""

import os
import shutil
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import DATABASE, Bench, Result, last_line, run_once

ROWS, DAYS = 1_000_000, 100
FIRST_DAY = date(2024, 6, 1)
LATER_LOADS = "SELECT count(*) FROM varve_meta.loads WHERE changed > 0 AND changed < row_count / 20"
READ = "SELECT max(COLUMNS(*)) FROM his.account_current"


def load(bench: Bench, file: Path, day: int) -> list[str]:
    return bench.varve("load", "account", file, "--key", "id", "--at", FIRST_DAY + timedelta(days=day))


def mean(results: list[Result], contender: str) -> Result:
    seconds = sum(result.seconds for result in results) / len(results)
    return Result("daily", contender, seconds, max(result.peak_mb for result in results), results[-1].stored_mb)


def read_current(bench: Bench, folder: Path) -> Iterator[Result]:
    """Beside a copy, whose rows were all written and compressed at once."""
    copy = bench.scratch / "copy"
    copy.mkdir()
    run_once(bench.varve("copy", "--to", copy / DATABASE), folder)
    turns = [bench.measure("read", name, bench.varve("query", READ), start, runs=1)[0]
             for _ in range(3 * bench.runs) for name, start in (("copy", copy), ("varve", folder))]
    return (min(turns[side::2], key=lambda result: result.seconds) for side in range(2))


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(ROWS, bench.rows))
    folder, first_day = bench.scratch / "days", bench.scratch / "first"
    folder.mkdir()
    days, second_days = [], []
    for day in range(1, DAYS + 1):
        run_once(bench.sql("make-day", day=day), extracts)
        if day == 2:
            shutil.copytree(folder, first_day)
            shutil.copy(extracts / "day.csv", extracts / "second.csv")
        if day % 3 == 2:  # again and again, since a machine drifts
            result, copy = bench.measure("daily", "day 2", load(bench, extracts / "second.csv", 2), first_day, runs=1)
            shutil.rmtree(copy)
            second_days.append(result)
        os.sync()
        timing = run_once(load(bench, extracts / "day.csv", day), folder)
        days.append(Result("daily", "varve", *timing, sum(path.stat().st_size for path in folder.iterdir()) / 1e6))
    if last_line(bench.varve("query", LATER_LOADS, "--format", "csv"), folder) != str(DAYS - 1):
        sys.exit("not every day changed a few rows")
    yield from (mean(second_days, "day 2"), mean(days[1:], "varve"), mean(days[-10:], "last 10 days"))
    yield from read_current(bench, folder)
