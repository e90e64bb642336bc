#!/usr/bin/env python3
"""Play cascading erasures among loads, late files, undos and a copy of tables that refer to each other.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from checks import only, same, that
from runner import main

KEYS = "1234"
# Each table has the columns id, p and q. These say whose keys the last two hold.
SHAPES = {
    "a chain": {"a": {}, "b": {"p": "a"}, "c": {"p": "b"}},
    "two ways": {"a": {"p": "a"}, "b": {"p": "a", "q": "a"}, "c": {"p": "a", "q": "b"}},
    "a circle": {"a": {"q": "c"}, "b": {"p": "a"}, "c": {"p": "b"}},
}


class Shop:
    def __init__(self, terminal, random, shape):
        self.terminal, self.random, self.shape = terminal, random, shape
        self.loads = {}  # the table, day and rows of each that stands
        self.stored = {table: [] for table in shape}  # every row that was ever taken in
        self.erased = set()  # of table and key
        self.days = random.sample(range(1, 29), 28)
        tables = {table: {"key": ["id"], "max_deletes": "100%", "references": {
            target: [[column] for column in targets if targets[column] == target] for target in targets.values()}}
            for table, targets in shape.items()}
        terminal.write("varve.yml", json.dumps({"tables": tables}))

    def is_barred(self, table, row):
        return (table, row["id"]) in self.erased or any(
            (target, row[column]) in self.erased for column, target in self.shape[table].items() if target != table)

    def load(self, table):
        pick = self.random.choice
        rows = [{"id": key, "p": pick([*KEYS, None, None]), "q": pick([*KEYS, *[None] * 6])}
                for key in self.random.sample(KEYS, 3)]
        self.terminal.write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        day = self.days.pop()
        [report] = self.terminal.ask("load", table, "rows.jsonl", "--at", f"2024-02-{day:02}")
        kept = [row for row in rows if not self.is_barred(table, row)]
        that(report["suppressed"] == len(rows) - len(kept), f"{len(kept)} rows are kept: {report}")
        self.loads[report["load"]] = table, day, kept
        self.stored[table] += kept

    def undo(self):
        number = self.random.choice(list(self.loads))
        self.terminal.run("undo", self.loads.pop(number)[0], str(number))

    def erase(self):
        keys = sorted({row["id"] for row in self.stored["a"] if ("a", row["id"]) not in self.erased})
        if not keys:
            return
        key = self.random.choice(keys)
        self.terminal.run("erase", "a", key, "--cascade", "--yes")
        self.erased.add(("a", key))
        while more := {(table, row["id"]) for table, rows in self.stored.items() for row in rows
                       if self.is_barred(table, row)} - self.erased:
            self.erased |= more

    def check(self):
        for table in self.shape:
            for day, rows in ((day, rows) for name, day, rows in self.loads.values() if name == table):
                shown = self.terminal.ask("show", table, "--at", f"2024-02-{day:02}")
                kept = [row for row in rows if (table, row["id"]) not in self.erased]
                same(f"{table} on day {day}", only(["id", "p", "q"], shown), kept)
        self.terminal.run("verify")

    def play(self):
        for table in self.shape:
            self.load(table)
        for turn in range(10):
            if turn in (2, 6):
                self.erase()
            elif turn == 4:
                self.terminal.move()
            elif self.random.random() < 0.2:
                self.undo()
            else:
                self.load(self.random.choice(list(self.shape)))
        self.check()


def tell(random):
    name = random.choice(list(SHAPES))
    return name, lambda terminal: Shop(terminal, random, SHAPES[name]).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=2))
