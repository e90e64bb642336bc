"""A hundred days of a million rows, of which 1% change each day."""

import shutil
import sys
from collections.abc import Iterator
from datetime import date, timedelta

from harness import Bench, Result, last_line, run_once

ROWS, DAYS = 1_000_000, 100
FIRST_DAY = date(2024, 6, 1)
LATER_LOADS = "SELECT count(*) FROM varve_meta.loads WHERE changed > 0 AND changed < row_count / 20"


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(ROWS, bench.rows))
    folder = bench.scratch / "days"
    folder.mkdir()
    for day in range(1, DAYS + 1):
        run_once(bench.sql("make-day", day=day), extracts)
        command = bench.varve("load", "account", extracts / "day.csv", "--key", "id",
                              "--at", FIRST_DAY + timedelta(days=day))
        if day in (2, DAYS):
            result, copy = bench.measure(f"day {day}", "varve", command, folder, runs=3 * bench.runs)
            shutil.rmtree(copy)
            yield result
        run_once(command, folder)
    if last_line(bench.varve("query", LATER_LOADS, "--format", "csv"), folder) != str(DAYS - 1):
        sys.exit("not every day changed a few rows")
