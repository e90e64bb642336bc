"""The two days of `daily` with --memory 2GB, and then with ten times the rows."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace

from harness import Bench, Result
from two_days import race

# Two extracts, two copies of the warehouse, and what the first load spills.
DISK_BYTES_PER_ROW = 600


def run(bench: Bench) -> Iterator[Result]:
    needed, free = 10 * bench.rows * DISK_BYTES_PER_ROW, shutil.disk_usage(bench.scratch).free
    if free < needed:
        sys.exit(f"this needs {needed / 1e9:.0f} GB under $TMPDIR, which has {free / 1e9:.0f}; lower ROWS")
    for factor in (1, 10):
        extracts = bench.make_extracts(factor * bench.rows)
        nexts = {"daily": extracts / "next.csv"}
        for result in race(bench, [], extracts / "first.csv", nexts, "--memory", "2GB"):
            yield replace(result, load=f"{result.load} {factor}x")
        shutil.rmtree(extracts)
