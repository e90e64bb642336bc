"""A 500,000-row workbook beside the same rows as CSV."""

import csv
import multiprocessing
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import HERE, Bench, Result, last_line

sys.path.append(str(HERE.parent / "tests" / "read"))
import workbook  # noqa: E402

ROWS = 500_000
COUNT = "SELECT count(*) FROM his.account"


def table(rows: int) -> Iterator[list]:
    yield ["id", "name", "email", "city", "balance", "orders", "opened", "active"]
    for i in range(rows):
        yield [i, f"Customer {i}", f"customer{i}@example.com", f"City {i % 900}",
               i * 37 % 1_000_000 / 100, i % 50, date(2010, 1, 1) + timedelta(i % 5000), i % 7 > 0]


def write_extracts(folder: Path, rows: int) -> None:
    workbook.write(folder / "accounts.xlsx", table(rows))
    with (folder / "accounts.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table(rows))


def run(bench: Bench) -> Iterator[Result]:
    rows = min(ROWS, bench.rows)
    # A child's peak memory starts at its parent's, so the writing gets a process of its own.
    writer = multiprocessing.Process(target=write_extracts, args=(bench.scratch, rows))
    writer.start()
    writer.join()

    def load(extension: str, at: str) -> list[str]:
        file = bench.scratch / f"accounts.{extension}"
        return bench.varve("load", "account", file, "--key", "id", "--at", at)

    result, loaded = bench.measure("first", "varve", load("xlsx", "2024-06-01"))
    yield result
    yield bench.measure("first", "varve-csv", load("csv", "2024-06-01"))[0]
    for contender, extension in (("varve", "xlsx"), ("varve-csv", "csv")):
        result, folder = bench.measure("again", contender, load(extension, "2024-06-02"), loaded)
        versions = last_line(bench.varve("query", COUNT, "--format", "csv"), folder)
        if versions != str(rows):
            sys.exit(f"expected {rows} versions after the {extension} file, but found {versions}")
        yield result
