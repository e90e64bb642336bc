"""Two days of ten million rows that are on a two-node Trino already, beside a hand-written MERGE."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Command, Result, run_once, sql_text
from servers import Server, ask, client, running

DAYS = (("first", "2024-06-01"), ("daily", "2024-06-02"))
NODES = ("coordinator", "worker")
# Each contender's folder in the catalog, and the count of its versions.
CONTENDERS = {"by-merge": ("landing/versions*", "SELECT count(*), count(ends) FROM landing.versions"),
              "varve": ("varve_store", "SELECT count(*), count(_valid_to) FROM his.account")}


def cpu_seconds(server: Server, node: str) -> float:
    process = (server.folder / node / "var/run/launcher.pid").read_text().strip()
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def stored_mb(server: Server, pattern: str) -> float:
    files = (path for folder in (server.folder / "lake1").glob(pattern) for path in folder.rglob("*"))
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def load(bench: Bench, contender: str, url: str, day: str, at: str) -> Command:
    if contender == "varve":
        query = f"SELECT * FROM landing.{day}"
        return bench.varve("load", "account", "--query", query, "--key", "id", "--at", at, db=url)
    return client(url, sql_text(f"trino/{day}", at=at))


def run(bench: Bench) -> Iterator[Result]:
    rows, counts = 2 * bench.rows, {}
    os.environ["TRINO_FOR_SPEED"] = "1"
    with running("trino") as server:
        url = server.fresh()
        ask(url, "CREATE SCHEMA landing",
            *(sql_text("trino/extract", table=day, day=n, rows=rows) for n, (day, _) in enumerate(DAYS)))
        for contender, (folder, census) in CONTENDERS.items():
            for day, at in DAYS:
                before = [cpu_seconds(server, node) for node in NODES]
                timing = run_once(load(bench, contender, url, day, at), bench.scratch)
                spent = (f"{node} {cpu_seconds(server, node) - was:.0f}" for node, was in zip(NODES, before))
                print(f"{rows:,} rows, {day}, {contender}: CPU seconds of", ", ".join(spent), flush=True)
                yield Result(day, contender, *timing, stored_mb(server, folder))
            counts[contender] = ask(url, census)[0]
    if len(set(counts.values())) != 1:
        sys.exit(f"the histories differ in (versions, closed versions): {counts}")
