"""Second days that the sieve cannot help with: every row changed, and Parquet."""

from collections.abc import Iterator

from harness import Bench, Result
from two_days import race


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows, "unsievable")
    nexts = {"changed": extracts / "next-changed.csv", "parquet": extracts / "next.parquet"}
    return race(bench, ["by-hashdiff"], extracts / "first.csv", nexts)
