"""The two days of `daily` in each layout, beside the same rows as a plain CSV."""

import csv
import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness import Bench, Command, Result, last_line
from two_days import FIRST_DAY, NEXT_DAY, count_versions

Rows = Iterable[list[str]]
# From the columns' names, their widths and the rows: the `read`, and the file's lines.
Layout = Callable[[list[str], list[int], Rows], tuple[dict[str, object], Iterator[str]]]


def joined(*groups: Rows, separator: str = ",") -> Iterator[str]:
    """No cell of the accounts holds a quote."""
    return (separator.join(f'"{cell}"' if "," in cell else cell for cell in row) for rows in groups for row in rows)


def plain(names: list[str], _: list[int], rows: Rows) -> tuple[dict[str, object], Iterator[str]]:
    return {}, joined([names], rows)


def dump(names: list[str], _: list[int], rows: Rows) -> tuple[dict[str, object], Iterator[str]]:
    """As MySQL writes it."""
    read: dict[str, object] = {"header": 0, "names": names, "escape": "\\", "nulls": ["\\N"], "finer_times": "cut"}
    return read, joined([cell or "\\N" for cell in row] for row in rows)


def report(names: list[str], _: list[int], rows: Rows) -> tuple[dict[str, object], Iterator[str]]:
    """With two header rows that come again on each page, a footnote and a trailer."""

    def lines() -> Iterator[str]:
        count = 0
        for count, line in enumerate(joined(rows), 1):
            if count % 1000 == 1:
                yield from joined([["Account"] * len(names), names])
            yield line
        yield from ("Source: the ledger", f"TRL|{count}")

    return {"header": 2, "skip_footer": 2, "trailer": r"TRL\|(\d+)"}, lines()


def trimmed(names: list[str], _: list[int], rows: Rows) -> tuple[dict[str, object], Iterator[str]]:
    return {"trim": True}, joined([names], rows, separator=", ")


def fixed(names: list[str], widths: list[int], rows: Rows) -> tuple[dict[str, object], Iterator[str]]:
    read: dict[str, object] = {"header": 0, "names": names, "widths": widths}
    return read, ("".join(map(str.ljust, row, widths)) for row in rows)


LAYOUTS: dict[str, Layout] = {"varve": plain, "dump": dump, "report": report, "trimmed": trimmed, "fixed": fixed}


def rows_of(path: Path) -> Iterator[list[str]]:
    with path.open(newline="") as lines:
        yield from csv.reader(lines)


def measure_widths(paths: list[Path]) -> list[int]:
    widths: list[int] = []
    for path in paths:
        for row in rows_of(path):
            widths = [max(width, len(cell)) for width, cell in zip(widths or [0] * len(row), row, strict=True)]
    return widths


def rewrite(path: Path, name: str, widths: list[int]) -> tuple[Path, Path]:
    """The file in that layout, and its model."""
    rows = rows_of(path)
    read, lines = LAYOUTS[name](next(rows), widths, rows)
    file, model = path.with_suffix(f".{name}.txt"), path.with_suffix(f".{name}.yml")
    with file.open("w") as out:
        out.writelines(line + "\n" for line in lines)
    model.write_text(json.dumps({"tables": {"account": {"key": ["id"], "read": read}}}))
    return file, model


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(bench.rows, 2_000_000))
    days = [(extracts / "first.csv", FIRST_DAY), (extracts / "next.csv", NEXT_DAY)]
    widths = measure_widths([path for path, _ in days])

    def load(name: str, path: Path, at: str) -> Command:
        file, model = rewrite(path, name, widths)
        return bench.varve("load", "account", file, "--model", model, "--at", at)

    commands = {name: [load(name, *day) for day in days] for name in LAYOUTS}
    results: list[Result] = []
    counts = {}
    for _ in range(bench.runs):  # they take turns, since a machine drifts by more than they differ
        for name, (first, daily) in commands.items():
            first_result, start = bench.measure("first", name, first, runs=1)
            daily_result, end = bench.measure("daily", name, daily, start)
            results += [first_result, daily_result]
            counts[name] = last_line(count_versions(bench, "varve"), end)
            shutil.rmtree(start)
            shutil.rmtree(end)
    if len(set(counts.values())) != 1:
        sys.exit(f"the histories differ in (versions, closed versions): {counts}")
    for step in ("first", "daily"):
        for name in LAYOUTS:
            yield min((r for r in results if (r.load, r.contender) == (step, name)), key=lambda r: r.seconds)
