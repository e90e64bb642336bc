"""Rebuilds, a prune and erasures of the two days of `daily`, beside the first load."""

import shutil
import sys
from collections.abc import Iterator

from harness import Bench, Result, last_line, run_once

ERASED_KEYS = 10_000
MODELS = {
    "collapse": "{key: [id], columns: {balance: {on_change: ignore}}}",
    "new key": "{key: [email]}",
}
CURRENT = "SELECT count(*) FROM his.account_current"


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows)
    first = bench.varve("load", "account", extracts / "first.csv", "--key", "id", "--at", "2024-06-01")
    result, loaded = bench.measure("first", "varve", first)
    yield result
    run_once(bench.varve("load", "account", extracts / "next.csv", "--at", "2024-06-02"), loaded)
    count = bench.varve("query", CURRENT, "--format", "csv")
    alive = int(last_line(count, loaded))
    keys = extracts / "keys.csv"
    erased = min(ERASED_KEYS, alive // 2)
    run_once(bench.varve("query", f"SELECT id FROM his.account_current LIMIT {erased}", "--output", keys), loaded)
    repairs: dict[str, tuple[list[object], int]] = {
        "prune": (["prune", "--before", "2024-06-02"], alive),
        "erase keys": (["erase", "account", "--keys", keys], alive - erased),
        "erase column": (["erase", "account", "--column", "email"], alive),
    }
    for name, settings in MODELS.items():
        model = extracts / f"{name}.yml"
        model.write_text(f"tables: {{account: {settings}}}\n")
        repairs[f"rebuild, {name}"] = ["rebuild", "account", "--model", model], alive
    for name, (words, left) in repairs.items():
        result, folder = bench.measure("first", name, bench.varve(*words, "--yes"), loaded)
        if int(last_line(count, folder)) != left:
            sys.exit(f"{name} did not leave {left} current rows")
        shutil.rmtree(folder)
        yield result
