"""A snapshot of a large table, and reading it through a contract."""

import sys
from collections.abc import Iterator

from harness import Bench, Result, last_line

SIZE = "CASE WHEN balance >= 10000 THEN 'large' ELSE 'small' END"
PLAN = "coalesce(plan, 'none')"
WHERE = "balance >= 100"
MODEL = f"""\
tables:
  account:
    key: [id]
    columns:
      balance: {{type: "decimal(12,2)"}}
contracts:
  - version: 1
    tables:
      account:
        columns: [id, town, plan, balance, size]
        map:
          plan: {PLAN}
        derive:
          size: {SIZE}
        where: {WHERE}
"""
# Reads every published column and returns one row, so that printing costs nothing.
SUMMARY = "SELECT count(*), max(id), max(town), min(plan), sum(balance), min(size) FROM {}"
BY_HAND = (f"(SELECT id, town, {PLAN} AS plan, balance, {SIZE} AS size "
           f"FROM his.account_current WHERE {WHERE})")


def run(bench: Bench) -> Iterator[Result]:
    extracts = bench.make_extracts(bench.rows)
    model = extracts / "varve.yml"
    model.write_text(MODEL)
    folder = None
    for extract, day in (("first.csv", "2024-06-01"), ("next.csv", "2024-06-02")):
        command = bench.varve("load", "account", extracts / extract, "--at", day, "--model", model)
        loaded, folder = bench.measure("load", "varve", command, folder, runs=1)

    create = bench.varve("snapshot", "create", "--date", "2024-06-02")
    snapshot, _ = bench.measure("snapshot", "varve", create, folder)
    added = round((snapshot.stored_mb - loaded.stored_mb) * 1e6)
    print(f"a snapshot of {bench.rows:,} rows added {added:,} bytes to the warehouse")

    reads, answers = [], set()
    for contender, source in (("varve", "pub.account"), ("by-hand", BY_HAND)):
        command = bench.varve("query", SUMMARY.format(source), "--format", "csv")
        reads.append(bench.measure("read", contender, command, folder)[0])
        answers.add(last_line(command, folder))
    if len(answers) != 1:
        sys.exit(f"pub and the hand-written query disagree: {' and '.join(sorted(answers))}")
    print(f"reading through pub takes {reads[0].seconds / reads[1].seconds:.2f} times as long")
    yield from (snapshot, *reads)
