"""The two days of `daily`, with an ignored column that differs in every row."""

from collections.abc import Iterator

from harness import Bench, Result
from two_days import race


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows, "noisy")
    model = extracts / "varve.yml"
    model.write_text("tables: {account: {key: [id], columns: {export_id: {on_change: ignore}}}}\n")
    nexts = {"daily": extracts / "next-noisy.csv"}
    return race(bench, ["by-columns"], extracts / "first-noisy.csv", nexts, "--model", model)
