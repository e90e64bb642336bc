"""Many small full deliveries in one input, beside one load for each."""

import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import Bench, Result, last_line

BATCHES, BATCH_ROWS = 1000, 1000
CHANGES_EVERY = 100  # each row changes once in this many batches
FIRST_DAY = date(2020, 1, 1)
FINGERPRINT = """SELECT count(*), md5(string_agg(concat_ws(',', id, revision, _valid_from, _valid_to),
                                                ';' ORDER BY id, _valid_from)) FROM his.account"""


def write_batches(folder: Path, count: int) -> list[Path]:
    """Writes each day as a file of its own, and all of them as batches.csv."""
    header, *rows = (folder / "first.csv").read_text().splitlines()
    files = []
    with (folder / "batches.csv").open("w") as together:
        together.write(f"taken_on,{header},revision\n")
        for batch in range(count):
            day = FIRST_DAY + timedelta(days=batch)
            lines = [f"{row},{(batch + place) // CHANGES_EVERY}\n" for place, row in enumerate(rows)]
            together.writelines(f"{day},{line}" for line in lines)
            files.append(folder / f"{day}.csv")
            files[-1].write_text(f"{header},revision\n" + "".join(lines))
    return files


def run(bench: Bench) -> Iterator[Result]:
    count = max(2, min(BATCHES, bench.rows // BATCH_ROWS))
    extracts = bench.make_extracts(BATCH_ROWS)
    files = write_batches(extracts, count)
    print(f"{count:,} batches of {BATCH_ROWS:,} rows", flush=True)
    contenders = (
        ("load-per-batch", [*files, "--at", "name"], 1),  # long enough to be steady
        ("varve", [extracts / "batches.csv", "--batch-column", "taken_on"], bench.runs),
    )
    histories = {}
    for contender, words, runs in contenders:
        command = bench.varve("load", "account", *words, "--key", "id")
        result, folder = bench.measure("batches", contender, command, runs=runs)
        histories[contender] = last_line(bench.varve("query", FINGERPRINT, "--format", "csv"), folder)
        yield result
    if len(set(histories.values())) != 1:
        sys.exit(f"the histories differ: {histories}")
