"""A copy of a large warehouse to each engine, beside a first load of the same rows there."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import DATABASE, Bench, Command, Result, last_line, run_once
from servers import ask, running

CENSUS = "SELECT count(*), count(DISTINCT _hash), sum(_key_id) FROM his.account"


def on_server(load: str, contender: str, command: Command, url: str, folder: Path) -> Result:
    """One run, since each takes a new database and most of a minute."""
    os.sync()
    timing = run_once(command, folder)
    stored = int(ask(url, "SELECT pg_database_size(current_database())")[0])
    return Result(load, contender, *timing, stored / 1e6)


def census(bench: Bench, db: str) -> str:
    return last_line(bench.varve("query", CENSUS, "--format", "csv", db=db), bench.scratch)


def to_file(bench: Bench, load: str, original: str, counts: dict[str, str]) -> Result:
    result, folder = bench.measure(load, "varve", bench.varve("copy", "--to", DATABASE, db=original))
    counts[load] = census(bench, str(folder / DATABASE))
    shutil.rmtree(folder)
    return result


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows)
    os.environ["XDG_CACHE_HOME"] = str(bench.scratch / "cache")
    first = ("load", "account", extracts / "first.csv", "--key", "id", "--at", "2024-06-01")
    in_file, folder = bench.measure("", "first-load", bench.varve(*first))
    file = str(folder / DATABASE)
    counts = {"original": census(bench, file)}
    with running("postgres", "-c", "fsync=on") as server:
        url = server.fresh()
        in_server = on_server("", "first-load", bench.varve(*first, db=url), url, bench.scratch)
        ask(url, "VACUUM ANALYZE")  # as a night's autovacuum would
        for engine, original in (("duckdb", file), ("postgres", url)):
            load = f"{engine} to duckdb"
            yield replace(in_file, load=load)
            yield to_file(bench, load, original, counts)
        for engine, original in (("duckdb", file), ("postgres", url)):
            load, target = f"{engine} to postgres", server.fresh()
            yield replace(in_server, load=load)
            yield on_server(load, "varve", bench.varve("copy", "--to", target, db=original), target, bench.scratch)
            counts[load] = census(bench, target)
    if len(set(counts.values())) != 1:
        sys.exit(f"the copies differ in (versions, hashes, sum of ids): {counts}")
