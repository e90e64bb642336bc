"""Each view of `varve serve` in a browser, beside the command that prints its rows."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import HERE, Bench, Result, run_once
from many_tables import SIZES, file_model, new_warehouse, table_names, write_extract

EARLIER_NIGHTS = 1000
SHOW = ("show", "account", "--limit", "50")
# Each view's address, and the command.
Views = dict[str, tuple[str, tuple[str, ...]]]
LARGE: Views = {
    "overview": ("", ("status",)),
    "table": ("table?table=account", SHOW),
    "past": ("table?table=account&at=2024-06-01&known-at=1", (*SHOW, "--at", "2024-06-01", "--known-at", "1")),
    "sorted": ("table?table=account&sort=email&descending=true", (*SHOW, "--sort", "email", "--descending")),
    "search": ("table?table=account&search=4242", (*SHOW, "--search", "4242")),
    "contract": ("table?table=account&contract=1", (*SHOW, "--contract", "1")),
    "key": ("key?table=account&key=7", ("history", "account", "7")),
    "changes": ("changes?table=account&load=2", ("changes", "account", "--load", "2", "--limit", "50")),
    "first load": ("changes?table=account&load=1", ("changes", "account", "--load", "1", "--limit", "50")),
    "loads": ("loads?table=account", ("log", "account")),
    "errors": ("errors?table=account", ("errors", "account")),
    "lineage": ("lineage", ("lineage",)),
    "contracts": ("contracts", ("contracts",)),
    "snapshot": ("snapshots?snapshot=1", (*SHOW, "--snapshot", "1")),
    "objects": ("objects?name=his.account", ("objects", "his.account")),
}
MANY: Views = {
    "overview of 200": ("", ("status",)),
    "lineage of 200": ("lineage", ("lineage",)),
    "table among 200": ("table?table=t7", ("show", "t7")),
}
MODEL = "contracts: [{version: 1, tables: {account: {columns: [id, email, balance]}}}]\n"


def peak_mb(server: subprocess.Popen[str]) -> float:
    with open(f"/proc/{server.pid}/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def time_command(bench: Bench, folder: Path, words: tuple[str, ...]) -> float:
    """`status` exits with 1 for a table that is late."""
    started = time.perf_counter()
    done = subprocess.run(bench.varve(*words), cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0 or (words == ("status",) and done.stdout), done.stderr
    return time.perf_counter() - started


def visit(bench: Bench, folder: Path, views: Views) -> Iterator[Result]:
    with subprocess.Popen(bench.varve("serve", "--port", 0), cwd=folder, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            lines = subprocess.check_output(["node", str(HERE / "page.js"), str(bench.runs),
                                             *(url + address for address, _ in views.values())], text=True)
            for (view, (_, words)), line in zip(views.items(), lines.splitlines(), strict=True):
                drawn, complete = map(float, line.split())
                yield Result(view, "varve", drawn, peak_mb(server), 0)
                yield Result(view, "with totals", complete, peak_mb(server), 0)
                yield Result(view, "command", min(time_command(bench, folder, words) for _ in range(bench.runs)), 0, 0)
        finally:
            server.terminate()


def large_table(bench: Bench) -> Path:
    """The two days of `daily`. The second restates a snapshot."""
    folder = bench.make_extracts(bench.rows)
    (folder / "varve.yml").write_text(MODEL)
    run_once(bench.varve("load", "account", "first.csv", "--key", "id", "--at", "2024-06-01"), folder)
    run_once(bench.varve("snapshot", "create", "--date", "2024-06-02"), folder)
    run_once(bench.varve("load", "account", "next.csv", "--at", "2024-06-02"), folder)
    return folder


def many_tables(bench: Bench) -> Path:
    tables = table_names(SIZES["200-tables"])
    folder = new_warehouse(bench, file_model(tables, every="1 day"), None).folder
    for night in range(2):
        for table in tables:
            write_extract(folder, table, night)
        run_once(bench.varve("sync"), folder)
    run_once(bench.sql("earlier-nights", nights=EARLIER_NIGHTS), folder)
    return folder


def run(bench: Bench) -> Iterator[Result]:
    yield from visit(bench, large_table(bench), LARGE)
    yield from visit(bench, many_tables(bench), MANY)
