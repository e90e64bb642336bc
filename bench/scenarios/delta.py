"""A short in-order delta into a small table and a large one."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import Bench, Result, last_line

DELTA_ROWS, SMALL_ROWS = 1000, 10_000
CLOSED = "SELECT count(_valid_to) FROM his.account"


def write_delta(extracts: Path, rows: int) -> Path:
    """Changes rows that are spread evenly over first.csv, by a letter before the second field."""
    delta = extracts / "delta.csv"
    with (extracts / "first.csv").open() as table, delta.open("w") as out:
        out.write(next(table))
        spread = islice(table, 0, None, rows // DELTA_ROWS)
        out.writelines(line.replace(",", ",x", 1) for line in islice(spread, DELTA_ROWS))
    return delta


def run(bench: Bench) -> Iterator[Result]:
    results = []
    sizes = {"small": SMALL_ROWS, "large": max(SMALL_ROWS, bench.rows)}
    for size, rows in sizes.items():
        extracts = bench.make_extracts(rows)
        first = bench.varve("load", "account", extracts / "first.csv", "--key", "id",
                            "--at", "2024-06-01")
        _, loaded = bench.measure("first", "varve", first, runs=1)
        command = bench.varve("load", "account", write_delta(extracts, rows), "--mode", "delta",
                              "--at", "2024-06-02")
        result, folder = bench.measure(size, "varve", command, loaded)
        closed = last_line(bench.varve("query", CLOSED, "--format", "csv"), folder)
        if closed != str(DELTA_ROWS):
            sys.exit(f"the delta closed {closed} versions of the {size} table, not {DELTA_ROWS}")
        results.append(result)
    print(f"{DELTA_ROWS:,} rows take {results[1].seconds / results[0].seconds:.1f} times as long "
          f"into {sizes['large']:,} rows as into {sizes['small']:,}")
    yield from results
