"""A large full extract, then the next day's, in the same order and shuffled."""

from collections.abc import Iterator

from harness import Bench, Result
from two_days import race


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows, "shuffled")
    print(f"{bench.rows:,} rows, {(extracts / 'first.csv').stat().st_size / 1e6:.0f} MB", flush=True)
    nexts = {"daily": extracts / "next.csv", "shuffled": extracts / "next-shuffled.csv"}
    return race(bench, ["by-columns", "by-hashdiff"], extracts / "first.csv", nexts)
