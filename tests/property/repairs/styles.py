#!/usr/bin/env python3
"""Check what the styles keep, through random loads and repairs: a persisted satellite, and dbt's ids.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import sys
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parent.parent))

from among_loads import FEATURES
from checks import only, same, that
from repairs_story import RepairStory
from runner import main
from story import Feature

AS_DBT = {"dbt": {"hard_deletes": "new_record"}}
KEPT = ["id", "v", "dbt_scd_id", "dbt_valid_from", "dbt_is_deleted"]
SNAPSHOT_DAYS = 6


class Satellite(Feature):
    """Before each turn, the table has the rows that the style's query gives."""

    def prepare(self, story):
        story.rules.settings["styles"] = {"vault": {"persist": True}}

    def take_turn(self, story):
        if story.loads:
            stored = story.terminal.ask("query", f'SELECT * FROM his."{story.table}_vault"')
            wanted = story.terminal.ask("history", story.table, "--style", "vault")
            same("the satellite", folded(stored), folded(wanted))
        return False


def folded(rows):
    """Trino has names in lower case."""
    return [{name.lower(): value for name, value in row.items()} for row in rows]


def day(number):
    return str(datetime(2024, 1, 1) + timedelta(days=number))


def invent_snapshot(random):
    """As the timestamp strategy leaves it: a key may get a new row without a new value."""
    rows = []
    for key in "abcde":
        last = None
        for number in range(SNAPSHOT_DAYS):
            if last and random.random() < 0.4:
                continue
            leaves = bool(last) and last["dbt_is_deleted"] == "False" and random.random() < 0.3
            if last:
                last["dbt_valid_to"] = day(number)
            last = {"id": key, "v": last["v"] if leaves else random.choice("xy"), "dbt_scd_id": f"{key}-{number}",
                    "dbt_valid_from": day(number), "dbt_valid_to": "", "dbt_is_deleted": str(leaves)}
            rows.append(last)
    return rows


class Adoption:
    """An imported snapshot, and the rows of it that must still be there."""

    def __init__(self, terminal, random):
        self.terminal, self.random, self.table = terminal, random, "t"
        self.rows = invent_snapshot(random)
        self.free_days = random.sample(range(SNAPSHOT_DAYS, 30), 20)
        self.standing = []

    def write_model(self):
        self.terminal.write("varve.yml", json.dumps({"tables": {self.table: {"key": "id", "styles": AS_DBT}}}))

    def play(self):
        self.write_model()
        lines = [self.rows[0].keys(), *(row.values() for row in self.rows)]
        self.terminal.write("snapshot.csv", "".join(",".join(line) + "\n" for line in lines))
        self.terminal.run("import", self.table, "snapshot.csv", "--style", "dbt")
        turns = [self.load, self.undo, self.rebuild, self.rename, self.erase, self.prune, self.terminal.move]
        self.load()
        for turn in self.random.sample([*turns, self.load], len(turns) + 1):
            turn()
            self.check()
        self.terminal.run("verify")

    def check(self):
        shown = self.terminal.ask("query", f"SELECT * FROM his.{self.table}_dbt ORDER BY id, dbt_valid_from")
        same("the imported rows", only(KEPT, [row for row in shown if "-" in row["dbt_scd_id"]]), only(KEPT, self.rows))
        that(len({row["dbt_scd_id"] for row in shown}) == len(shown), "ids are unique")
        for row, following in zip(shown, [*shown[1:], None], strict=True):
            end = following["dbt_valid_from"] if following and following["id"] == row["id"] else None
            that(row["dbt_valid_to"] == end, f"a row ends where its key's next one starts: {row}")

    def load(self):
        rows = [f"{key},{self.random.choice('xy')}\n" for key in self.random.sample("abcdef", 4)]
        self.terminal.write("next.csv", "".join(["id,v\n", *rows]))
        flags = ["--at", day(self.free_days.pop()), "--max-deletes", "100%"]
        self.standing += [report["load"] for report in self.terminal.ask("load", self.table, "next.csv", *flags)]

    def undo(self):
        self.terminal.run("undo", self.table, str(self.standing.pop(0)))

    def rebuild(self):
        self.terminal.run("rebuild", self.table, "--yes")

    def rename(self):
        self.table = "u"
        self.write_model()
        self.terminal.run("rename", "t", "u")

    def erase(self):
        key = self.random.choice("abcde")
        self.terminal.run("erase", self.table, key, "--yes")
        self.rows = [row for row in self.rows if row["id"] != key]

    def prune(self):
        """A row goes with the version whose values it has."""
        self.terminal.run("prune", self.table, "--before", day(3), "--yes")
        versions = self.terminal.ask("history", self.table)
        starts = {each["id"]: each["_valid_from"] for each in reversed(versions)}
        self.rows = [row for row in self.rows if row["id"] in starts and starts[row["id"]] <= row["dbt_valid_from"]]


def tell(random: Random):
    features = [Satellite(), *(feature() for feature in FEATURES if random.random() < feature.share)]

    def play(terminal):
        Adoption(terminal.twin(), random).play()
        RepairStory(terminal, random, features).play()

    return " ".join(type(feature).__name__ for feature in features), play


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=1))
