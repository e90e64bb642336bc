"""A 500-row extract, where starting the process and opening the file are most of the cost."""

from collections.abc import Iterator

from harness import Bench, Result

ROWS = 500
RUNS_FACTOR = 5  # short runs are noisy and cheap


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(ROWS)
    loads = (("first", "first.csv", "2024-06-01"), ("daily", "next.csv", "2024-06-02"))
    folders = {}
    for load, name, at in loads:
        commands = {
            "open-and-insert": bench.sql("plain-import", file=extracts / name, at=at),
            "varve": bench.varve("load", "account", extracts / name, "--key", "id", "--at", at),
        }
        for contender, command in commands.items():
            result, folders[contender] = bench.measure(
                load, contender, command, folders.get(contender), bench.runs * RUNS_FACTOR
            )
            yield result
