"""A dimension of a million rows from two histories, brought up to date on a hundred nights."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import Bench, Result, last_line, run_once

ROWS, DAYS = 1_000_000, 100
FIRST_DAY = date(2024, 6, 1)
MODEL = """tables:
  account: {key: [id]}
  town: {key: [town]}
  dim:
    key: [id]
    derived: SELECT a.*, t.region FROM account a LEFT JOIN town t ON t.town = a.town
"""
DIFFERING = """SELECT count(*) FROM his.dim_current d
FULL JOIN (SELECT a.id, a.balance, t.region FROM his.account_current a LEFT JOIN his.town_current t USING (town)) q
USING (id) WHERE d.balance IS DISTINCT FROM q.balance OR d.region IS DISTINCT FROM q.region"""


def load(bench: Bench, table: str, file: Path, day: int) -> list[str]:
    return bench.varve("load", table, file, "--at", FIRST_DAY + timedelta(days=day))


def fastest(bench: Bench, label: str, name: str, command: list[str], start: Path, runs: int | None = None) -> Result:
    result, copy = bench.measure(label, name, command, start, runs)
    shutil.rmtree(copy)
    return result


def night(bench: Bench, label: str, loading: list[str], folder: Path) -> Iterator[Result]:
    """The allowance is twice the query and one daily load."""
    daily = fastest(bench, label, "daily load", loading, folder)
    run_once(loading, folder)
    query = fastest(bench, label, "query", bench.sql("derived-query"), folder)
    yield fastest(bench, label, "varve", bench.varve("sync"), folder)
    yield from (query, daily, Result(label, "allowance", 2 * query.seconds + daily.seconds, 0, 0))


def unchanged(bench: Bench, file: Path, folder: Path) -> Iterator[Result]:
    run_once(load(bench, "account", file, DAYS + 1), folder)
    trace = subprocess.run(bench.varve("sync"), cwd=folder, env=os.environ | {"VARVE_TRACE": "1"},
                           capture_output=True, text=True, check=True)
    if "arrears/" not in trace.stderr or "queried/" in trace.stderr:
        sys.exit("a sync with unchanged inputs ran the query")
    yield fastest(bench, "unchanged", "varve", bench.varve("sync"), folder)
    yield fastest(bench, "unchanged", "log", bench.varve("log", "town"), folder)


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(ROWS, bench.rows), "towns")
    folder, file = bench.scratch / "nights", extracts / "day.csv"
    folder.mkdir()
    (folder / "varve.yml").write_text(MODEL)
    run_once(load(bench, "town", extracts / "towns.csv", 1), folder)
    for day in range(1, DAYS + 1):
        run_once(bench.sql("make-day", day=day), extracts)
        if day in (2, DAYS):
            yield from night(bench, f"day {day}", load(bench, "account", file, day), folder)
        else:
            run_once(load(bench, "account", file, day), folder)
        run_once(bench.varve("sync"), folder)
    if last_line(bench.varve("query", DIFFERING, "--format", "csv"), folder) != "0":
        sys.exit("the dimension differs from its query")
    yield from unchanged(bench, file, folder)
    yield fastest(bench, "erasure", "varve", bench.varve("erase", "account", "7", "--yes"), folder, runs=1)
