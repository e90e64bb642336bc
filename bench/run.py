#!/usr/bin/env python3
"""Time varve beside hand-written SQL on the same DuckDB library and the same files.

A scenario is a module in scenarios/ with a docstring and `run(bench)`, which yields Results.
"""

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import HERE, Bench, Result, linked_duckdb

SCENARIOS = sorted(path.stem for path in (HERE / "scenarios").glob("*.py"))


def print_table(results: list[Result]) -> None:
    width = max(12, *(len(result.load) + 2 for result in results))
    layout = ("{:" + str(width) + "}{:17}{:>9}{:>9}{:>11}{:>9}").format
    print(layout("load", "contender", "seconds", "peak MB", "stored MB", "/ varve"))
    for load in dict.fromkeys(result.load for result in results):
        field = {result.contender: result for result in results if result.load == load}
        for name, result in field.items():
            ratio = result.seconds / field["varve"].seconds
            print(layout(load, name, f"{result.seconds:.3f}", f"{result.peak_mb:.0f}",
                         f"{result.stored_mb:.1f}", f"{ratio:.2f}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", help=f"default: {' '.join(SCENARIOS)}")
    parser.add_argument("--varve", type=Path, default=Path("build/varve"), help="the program")
    parser.add_argument("--rows", type=int, default=5_000_000, help="the size of large extracts")
    parser.add_argument("--runs", type=int, default=3, help="the fastest of this many counts")
    options = parser.parse_args()
    if unknown := set(options.scenarios) - set(SCENARIOS):
        parser.error(f"no scenario {', '.join(sorted(unknown))}; choose from {', '.join(SCENARIOS)}")
    if min(options.rows, options.runs) < 1:
        parser.error("--rows and --runs must be at least 1")

    program = options.varve.resolve()
    library = linked_duckdb(program)
    for name in options.scenarios or SCENARIOS:
        scenario = importlib.import_module(f"scenarios.{name}")
        print(f"\n{name}: {scenario.__doc__.splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory(prefix="varve-bench-") as scratch:
            bench = Bench(program, library, Path(scratch), options.rows, options.runs)
            print_table(list(scenario.run(bench)))


if __name__ == "__main__":
    main()
