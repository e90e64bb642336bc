"""Each view of `varve serve` on the two days of `daily`, then twenty clients at once."""

import json
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from harness import Bench, Result, run_once

CLIENTS = 20
SUBJECT = ("log?table=account", "tables")
PAGE = "table=account&limit=51"
# The requests that each view makes before it is drawn.
VIEWS = {
    "overview": ("tables", "log"),
    "table": (*SUBJECT, f"show?{PAGE}"),
    "past": (*SUBJECT, f"show?{PAGE}&at=2024-06-01&known-at=1"),
    "sorted": (f"show?{PAGE}&sort=email&descending=true",),
    "search": (f"show?{PAGE}&search=4242",),
    "count": ("show?table=account&count=true",),
    "key": (*SUBJECT, "history?table=account&key=7"),
    "changes": (*SUBJECT, f"changes?{PAGE}&load=2&with-old=true", "changes?table=account&load=2&summary=true"),
    "errors": (*SUBJECT, f"errors?{PAGE}"),
    "contracts": ("contracts",),
    "snapshot": ("snapshots", "snapshots?snapshot=1", f"show?{PAGE}&snapshot=1"),
    "objects": ("objects", "objects?name=his.account"),
}
MODEL = "contracts: [{version: 1, tables: {account: {columns: [id, email, balance]}}}]\n"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def visit(url: str, routes: tuple[str, ...]) -> float:
    """Any status but 200 raises an error."""
    started = time.perf_counter()
    for route in routes:
        with DIRECT.open(f"{url}api/{route}") as reply:
            if not json.load(reply)["rows"] and not route.startswith("errors"):
                sys.exit(f"{route} gave no rows")
    return time.perf_counter() - started


def peak_mb(server: subprocess.Popen[str]) -> float:
    with open(f"/proc/{server.pid}/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def run(bench: Bench) -> Iterator[Result]:
    folder = bench.make_extracts(bench.rows)
    for file, at in (("first.csv", "2024-06-01"), ("next.csv", "2024-06-02")):
        run_once(bench.varve("load", "account", file, "--key", "id", "--at", at), folder)
    (folder / "varve.yml").write_text(MODEL)
    run_once(bench.varve("apply"), folder)
    run_once(bench.varve("snapshot", "create", "--date", "2024-06-01"), folder)
    with subprocess.Popen(bench.varve("serve", "--port", 0), cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            for view, routes in VIEWS.items():
                yield Result(view, "varve", min(visit(url, routes) for _ in range(bench.runs)), peak_mb(server), 0)
            wanted = (list(VIEWS.values()) * CLIENTS)[:CLIENTS]
            with ThreadPoolExecutor(CLIENTS) as clients:
                slowest = max(clients.map(lambda routes: visit(url, routes), wanted))
            yield Result(f"{CLIENTS} at once", "varve", slowest, peak_mb(server), 0)
        finally:
            server.terminate()
