"""The two days of `daily` with --memory 2GB, and then with ten times the rows."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import Bench, Result
from two_days import race

# Two extracts, two copies of the warehouse, and what the first load spills.
DISK_BYTES_PER_ROW = 600


def repeat_tenfold(extract: Path) -> None:
    """Each copy's keys, which are the first column, get another prefix."""
    small = extract.rename(extract.with_suffix(".small"))
    with extract.open("wb") as file:
        for digit in range(10):
            script = f"1{'d' if digit else 'b'}; s/^/1{digit}/"
            subprocess.run(["sed", script, small], stdout=file, check=True)


def play(bench: Bench, first: Path, following: Path, size: str) -> Iterator[Result]:
    for result in race(bench, [], first, {"daily": following}, "--memory", "2GB"):
        yield replace(result, load=f"{result.load} {size}")


def run(bench: Bench) -> Iterator[Result]:
    needed, free = 10 * bench.rows * DISK_BYTES_PER_ROW, shutil.disk_usage(bench.scratch).free
    if free < needed:
        sys.exit(f"this needs {needed / 1e9:.0f} GB under $TMPDIR, which has {free / 1e9:.0f}; lower ROWS")
    extracts = bench.make_extracts(bench.rows)
    days = extracts / "first.csv", extracts / "next.csv"
    yield from play(bench, *days, "1x")
    for day in days:
        repeat_tenfold(day)
    yield from play(bench, *days, "10x")
    shutil.rmtree(extracts)
