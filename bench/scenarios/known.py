"""A series and a sync that find nothing new among 1,000 known files, beside the same with one."""

from collections.abc import Iterator

from harness import Bench, Result
from many_tables import Warehouse, fastest, file_model, new_warehouse, write_extract

FILES = {"varve": 1000, "one-file": 1}


def fill(bench: Bench, count: int) -> Warehouse:
    warehouse = new_warehouse(bench, file_model(["t"]), None)
    for number in range(count):
        write_extract(warehouse.folder, "t", number)
    warehouse.time("", "", "sync")
    return warehouse


def race(bench: Bench) -> Iterator[Result]:
    warehouses = {contender: fill(bench, count) for contender, count in FILES.items()}
    for _ in range(bench.runs):
        for contender, warehouse in warehouses.items():
            files = sorted(path.name for path in warehouse.folder.glob("*.csv"))
            yield warehouse.time("load", contender, "load", "t", *files, "--at", "name")
            yield warehouse.time("sync", contender, "sync")
    for contender, warehouse in warehouses.items():
        warehouse.expect("SELECT count(*) FROM varve_meta.loads", FILES[contender])


def run(bench: Bench) -> Iterator[Result]:
    return fastest(race(bench))
