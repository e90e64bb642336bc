"""Two days of a table with 2,000 columns, within the default memory."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Result, last_line
from two_days import FIRST_DAY, NEXT_DAY, count_versions, load

COLUMNS = 2000


def write_extract(path: Path, rows: int, day: int) -> Path:
    """Every tenth row changes overnight."""
    with path.open("w") as out:
        out.write(",".join(["id", *(f"c{column}" for column in range(1, COLUMNS))]) + "\n")
        for row in range(rows):
            cells = (f"v{(7 * row + column) % 1000}" for column in range(2, COLUMNS))
            out.write(",".join([str(row), str(day * (row % 10 == 0)), *cells]) + "\n")
    return path


def run(bench: Bench) -> Iterator[Result]:
    for rows in (10, 10_000):
        folder = bench.scratch / f"empty-{rows}"
        folder.mkdir()
        for day, (name, at) in enumerate((("first", FIRST_DAY), ("daily", NEXT_DAY))):
            command = load(bench, "varve", write_extract(bench.scratch / "wide.csv", rows, day), at, ())
            result, folder = bench.measure(f"{name}, {rows:,} rows", "varve", command, folder)
            yield result
        if last_line(count_versions(bench, "varve"), folder) != f"{rows + rows // 10},{rows // 10}":
            sys.exit(f"a tenth of the {rows} rows did not change")
