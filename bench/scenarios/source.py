"""A nightly sync of a PostgreSQL table of a million rows, beside COPY alone."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator

from harness import Bench, Result, last_line, run_once, sql_text
from servers import ask, running

ROWS = 1_000_000
COPY = "COPY account TO STDOUT (FORMAT binary)"
READ = re.compile(r"([\d.]+) ms  source/select")


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(min(bench.rows, ROWS))
    sync, results = bench.varve("sync"), []
    with running("postgres") as server:
        url = server.fresh()
        ask(url, sql_text("postgres/source-first", file=extracts / "first.csv"))
        folder = bench.scratch / "source"
        folder.mkdir()
        (folder / "varve.yml").write_text(json.dumps({"sources": {"crm": {"url": url, "tables": ["public.account"]}}}))
        run_once(sync, folder)
        for night in range(3 * bench.runs):
            ask(url, sql_text("postgres/source-night", night=night))
            os.sync()
            results.append(Result("nightly", "copy-alone", *run_once(["psql", "-Xo", os.devnull, url, "-c", COPY],
                                                                     folder), 0))
            trace = subprocess.run([*sync, "--dry-run"], cwd=folder, env=os.environ | {"VARVE_TRACE": "1"}, text=True,
                                   capture_output=True, check=True).stderr
            results.append(Result("nightly", "its read", sum(map(float, READ.findall(trace))) / 1000, 0, 0))
            results.append(Result("nightly", "varve", *run_once(sync, folder), 0))
    nights = "SELECT count(*) FROM varve_meta.loads WHERE changed > 0 AND changed < row_count / 20"
    if last_line(bench.varve("query", nights, "--format", "csv"), folder) != str(3 * bench.runs):
        sys.exit("not every night changed a few rows")
    for contender in ("copy-alone", "its read", "varve"):
        yield min((result for result in results if result.contender == contender), key=lambda result: result.seconds)
