"""One large delta, sent again unchanged on thirty later days."""

import shutil
import sys
from collections.abc import Iterator
from datetime import date, timedelta

from harness import Bench, Result, last_line

ROWS, RESENDS = 1_000_000, 30
FIRST_DAY = date(2024, 6, 1)
COUNTS = "SELECT (SELECT count(*) FROM his.account), (SELECT count(*) FROM varve_meta.loads)"


def run(bench: Bench) -> Iterator[Result]:
    rows = min(ROWS, bench.rows)
    delta = bench.make_extracts(rows) / "first.csv"
    results, folder = [], None
    for resend in range(RESENDS + 1):
        command = bench.varve("load", "account", delta, "--key", "id", "--mode", "delta",
                              "--at", FIRST_DAY + timedelta(days=resend))
        before = folder
        result, folder = bench.measure(f"resend {resend}" if resend else "first", "varve", command,
                                       before, runs=1)
        results.append(result)
        if before:
            shutil.rmtree(before)
    counts = last_line(bench.varve("query", COUNTS, "--format", "csv"), folder)
    if counts != f"{rows},{RESENDS + 1}":
        sys.exit(f"expected {rows} versions and {RESENDS + 1} loads, but found {counts}")
    growth = results[-1].stored_mb / results[0].stored_mb - 1
    print(f"{RESENDS} re-sends of {rows:,} rows grew the warehouse by {growth:.1%}")
    yield from (results[0], results[1], results[-1])
