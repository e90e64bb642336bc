"""`capture: log` beside the pgbench run that made the changes, one huge transaction, and --follow."""

import fcntl
import shutil
import signal
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import DATABASE, HERE, Bench, Result, run_once, sql_text
from many_tables import ENGINES, Warehouse, fastest, new_warehouse
from servers import Server, ask, running

ACCOUNTS_PER_SCALE = 100_000
SCALE, CLIENTS, TRANSACTIONS = 10, 4, 100_000
MEMORY = "512MB"
MARKS, PACE = 30, 500  # commits that are watched, among so many transactions a second
PROGRAMS = Path(subprocess.check_output([HERE.parent / "scripts/postgres-server", "programs"], text=True).strip())


def pgbench(url: str, *options: object) -> list[str]:
    return [str(PROGRAMS / "pgbench"), *map(str, options), url]


@contextmanager
def captured(bench: Bench, source: Server, server: Server | None, scale: int) -> Iterator[tuple[str, Warehouse]]:
    url = source.fresh().replace("owner@", "admin@")
    run_once(pgbench(url, "--initialize", "--scale", scale), bench.scratch)
    ask(url, sql_text("postgres/capture-keys"))
    warehouse = new_warehouse(bench, {"sources": {"bank": {"url": url, "capture": "log"}}}, server)
    warehouse.time("first", "varve", "sync")
    yield url, warehouse
    warehouse.time("release", "varve", "sync", "--release", "bank")
    shutil.rmtree(warehouse.folder)


def decode(load: str, url: str, folder: Path) -> Result:
    """The server's own share: what it takes to send the changes to a client that throws them away."""
    slot, end = ask(url, "SELECT slot_name || ' ' || pg_current_wal_flush_lsn() FROM pg_replication_slots")[0].split()
    ask(url, f"SELECT pg_copy_logical_replication_slot('{slot}', 'thrown')")
    timing = run_once([str(PROGRAMS / "pg_recvlogical"), "-d", url, "--slot", "thrown", "--start", "--endpos", end,
                       "-o", "proto_version=1", "-o", f"publication_names={slot}", "-F", "0", "-f", "changes"], folder)
    ask(url, "SELECT pg_sleep(0.2), pg_drop_replication_slot('thrown')")
    (folder / "changes").unlink()
    return Result(load, "pg_recvlogical", *timing, 0)


def catch_up(bench: Bench, source: Server, server: Server | None, engine: str) -> Iterator[Result]:
    load = f"{engine}, {TRANSACTIONS:,} transactions"
    with captured(bench, source, server, SCALE) as (url, warehouse):
        making = pgbench(url, "--no-vacuum", "--client", CLIENTS, "--jobs", 2,
                         "--transactions", TRANSACTIONS // CLIENTS)
        yield Result(load, "pgbench", *run_once(making, bench.scratch), 0)
        yield decode(load, url, bench.scratch)
        yield warehouse.time(load, "varve", "sync")
        warehouse.expect("SELECT count(*) FROM his.pgbench_history", TRANSACTIONS)


def take_huge(bench: Bench, source: Server) -> Iterator[Result]:
    scale = max(bench.rows // ACCOUNTS_PER_SCALE, 1)
    rows = scale * ACCOUNTS_PER_SCALE
    load = f"one of {rows:,} rows, {MEMORY}"
    with captured(bench, source, None, scale) as (url, warehouse):
        started = time.perf_counter()
        ask(url, "UPDATE pgbench_accounts SET abalance = aid")
        yield Result(load, "the UPDATE", time.perf_counter() - started, 0, 0)
        yield warehouse.time(load, "varve", "sync", "--memory", MEMORY)
        warehouse.expect("SELECT count(*) FROM his.pgbench_accounts", 2 * rows)


def watch_lock(path: Path, spans: list[float], stop: threading.Event) -> None:
    """Appends the length of each time in which a reader could not have opened the file."""
    free_at = time.perf_counter()
    while not stop.wait(0.005):
        with path.open("rb") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except OSError:
                continue
        now = time.perf_counter()
        spans += [now - free_at] if now - free_at > 0.03 else []
        free_at = now


def time_marks(bench: Bench, url: str, warehouse: Warehouse, first: int) -> Iterator[float]:
    """From each commit until a reader has seen it."""
    for mark in range(first, first + MARKS):
        time.sleep(0.13 * (mark % 8))
        ask(url, f"INSERT INTO mark VALUES ({mark})")
        started = time.perf_counter()
        while not subprocess.check_output(bench.varve("history", "mark", mark, "--format", "jsonl"),
                                          cwd=warehouse.folder, stderr=subprocess.DEVNULL):
            time.sleep(0.1)
        yield time.perf_counter() - started


@contextmanager
def in_background(command: list[str], folder: Path) -> Iterator[None]:
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            time.sleep(2)
            yield
        finally:
            process.send_signal(signal.SIGTERM)


def report_following(title: str, bench: Bench, url: str, warehouse: Warehouse, first: int) -> None:
    spans: list[float] = []
    stop = threading.Event()
    watcher = threading.Thread(target=watch_lock, args=(warehouse.folder / DATABASE, spans, stop))
    started = time.perf_counter()
    watcher.start()
    try:
        delays = list(time_marks(bench, url, warehouse, first))
    finally:
        stop.set()
        watcher.join()
    print(f"--follow, {title}: a commit shows after {statistics.median(delays):.2f} s, at most {max(delays):.2f} s; "
          f"the file is held for {sum(spans) / (time.perf_counter() - started):.0%} of the time, "
          f"at most {max(spans):.2f} s on end", flush=True)


def follow(bench: Bench, source: Server) -> None:
    with captured(bench, source, None, SCALE) as (url, warehouse), \
            in_background(bench.varve("sync", "--follow"), warehouse.folder):
        report_following("one table changes", bench, url, warehouse, 0)
        with in_background(pgbench(url, "--no-vacuum", "--time", 600, "--rate", PACE), bench.scratch):
            report_following(f"pgbench at {PACE} a second", bench, url, warehouse, MARKS)


def run(bench: Bench) -> Iterator[Result]:
    with running("postgres", "-c", "fsync=on", "-c", "wal_level=logical", "-c", "max_wal_size=8GB") as source, \
            running("postgres", "-c", "fsync=on") as server:
        yield from fastest(result for engine in ENGINES
                           for result in catch_up(bench, source, server if engine == "postgres" else None, engine))
        yield from take_huge(bench, source)
        follow(bench, source)
