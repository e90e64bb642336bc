"""A large full extract, then the next day's, in the same order and shuffled."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Command, Result, last_line

FIRST_DAY, NEXT_DAY = "2024-06-01", "2024-06-02"
# Each contender, and what makes its first load.
CONTENDERS = {"by-columns": "plain-import", "by-hashdiff": "by-hashdiff", "varve": "varve"}


def load(bench: Bench, contender: str, file: Path, at: str) -> Command:
    if contender == "varve":
        return bench.varve("load", "account", file, "--key", "id", "--at", at)
    return bench.sql(contender, file=file, at=at)


def count_versions(bench: Bench, contender: str) -> Command:
    if contender == "varve":
        query = "SELECT count(*) AS versions, count(_valid_to) AS closed FROM his.account"
        return bench.varve("query", query, "--format", "csv")
    return bench.sql("count-versions")


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows)
    print(f"{bench.rows:,} rows, {(extracts / 'first.csv').stat().st_size / 1e6:.0f} MB", flush=True)
    counts = {}
    for contender, starter in CONTENDERS.items():
        command = load(bench, starter, extracts / "first.csv", FIRST_DAY)
        result, loaded = bench.measure("first", starter, command)
        yield result
        for name, file in (("daily", "next.csv"), ("shuffled", "next-shuffled.csv")):
            command = load(bench, contender, extracts / file, NEXT_DAY)
            result, folder = bench.measure(name, contender, command, loaded)
            counts[f"{contender} {name}"] = last_line(count_versions(bench, contender), folder)
            shutil.rmtree(folder)
            yield result
        shutil.rmtree(loaded)
    if len(set(counts.values())) != 1:
        sys.exit(f"the histories differ in (versions, closed versions): {counts}")
