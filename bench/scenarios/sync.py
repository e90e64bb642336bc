"""A first and a later sync of 200 small tables, from a database and from files, beside 20 tables."""

import math
from collections.abc import Iterator

from harness import Bench, Result, sql_text
from many_tables import ENGINES, ROWS, SIZES, Warehouse, fastest, file_model, new_warehouse, table_names, write_extract
from servers import Server, ask, running

NIGHTS = ("first", "later")
RUNS_PER_ROUND = 3  # a round takes minutes


def from_database(bench: Bench, tables: list[str], source: Server, server: Server | None) -> Iterator[Warehouse]:
    """The warehouse, once for each night, with that night's rows in its source."""
    url = source.fresh()
    warehouse = new_warehouse(bench, {"sources": {"crm": {"url": url, "tables": ["public.*"]}}}, server)
    for night in NIGHTS:
        ask(url, *(sql_text(f"postgres/small-{night}", table=table, rows=ROWS) for table in tables))
        yield warehouse


def from_files(bench: Bench, tables: list[str], _: Server, server: Server | None) -> Iterator[Warehouse]:
    warehouse = new_warehouse(bench, file_model(tables), server)
    for number in range(len(NIGHTS)):
        for table in tables:
            write_extract(warehouse.folder, table, number)
        yield warehouse


SOURCES = {"database": from_database, "files": from_files}


def play(bench: Bench, server: Server, engine: str, source: str, contender: str) -> Iterator[Result]:
    tables = table_names(SIZES[contender])
    nights = SOURCES[source](bench, tables, server, server if engine == "postgres" else None)
    for night, warehouse in zip(NIGHTS, nights, strict=True):
        warehouse.rest()
        yield warehouse.time(f"{engine}, {source}, {night}", contender, "sync")
    warehouse.expect("SELECT count(*) FROM varve_meta.loads WHERE changed = 5", len(tables))


def run(bench: Bench) -> Iterator[Result]:
    rounds = math.ceil(bench.runs / RUNS_PER_ROUND)
    with running("postgres", "-c", "fsync=on") as server:
        yield from fastest(result for _ in range(rounds) for engine in ENGINES for source in SOURCES
                           for contender in SIZES for result in play(bench, server, engine, source, contender))
