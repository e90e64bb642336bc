"""A first load in each format, with ten times the rows (10r) and the columns (10c)."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Result, run_once

ROWS, COLUMNS = 20_000, 10
SHAPES = (("1x", ROWS, COLUMNS), ("10r", ROWS * 10, COLUMNS), ("10c", ROWS, COLUMNS * 10))
FORMATS = ("csv", "json", "jsonl", "parquet")


def run(bench: Bench) -> Iterator[Result]:
    for shape, rows, columns in SHAPES:
        folder = Path(tempfile.mkdtemp(dir=bench.scratch))
        run_once(bench.sql("make-formats", rows=rows, columns=columns), folder)
        for ending in FORMATS:
            command = bench.varve("load", "wide", folder / f"wide.{ending}", "--key", "id")
            yield bench.measure(f"{ending[:5]}-{shape}", "varve", command)[0]
