"""One small load into a warehouse of 200 tables, beside the same among 20."""

from collections.abc import Iterator

from harness import DATABASE, Bench, Result, run_once
from many_tables import SIZES, Warehouse, day, fastest, file_model, new_warehouse, table_names, write_extract
from servers import Server, running

RUNS_FACTOR = 5  # short runs are noisy and cheap


def fill(bench: Bench, count: int, server: Server | None) -> Warehouse:
    warehouse = new_warehouse(bench, file_model(table_names(count)), server)
    for table in table_names(count):
        write_extract(warehouse.folder, table, 0)
    warehouse.time("", "", "sync")
    warehouse.rest()
    return warehouse


def race(bench: Bench, engine: str, server: Server | None) -> Iterator[Result]:
    warehouses = {contender: fill(bench, count, server) for contender, count in SIZES.items()}
    days = range(1, bench.runs * RUNS_FACTOR + 1)
    for number in days:
        for contender, warehouse in warehouses.items():
            file = write_extract(warehouse.folder, "t0", number)
            yield warehouse.time(engine, contender, "load", "t0", file, "--at", day(number))
            if warehouse.location == DATABASE:
                timing = run_once(bench.sql("plain-import", file=file, at=day(number)), warehouse.folder)
                yield Result(engine, f"insert-among-{SIZES[contender]}", *timing, warehouse.stored() / 1e6)
    for warehouse in warehouses.values():
        warehouse.expect("SELECT count(*) FROM varve_meta.loads WHERE changed = 5", len(days))


def run(bench: Bench) -> Iterator[Result]:
    yield from fastest(race(bench, "duckdb", None))
    with running("postgres", "-c", "fsync=on") as server:
        yield from fastest(race(bench, "postgres", server))
