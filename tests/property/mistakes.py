#!/usr/bin/env python3
"""A withdrawn load has no say: keep one table in two warehouses, of which only one gets wrong loads.

Each wrong load is undone or replaced before the next right one. Right loads and `apply` must then give
both the same exit status, messages and history, and what the first answered before must stay.
Prints TAP. A failure comes with a shell script that replays the side with the mistakes.
"""

import json
import re
import sys
from collections import Counter
from datetime import date, timedelta
from random import Random

from mistakes_deliveries import FIRST_DAY, Delivery, Sender
from runner import Plot, main
from terminal import Failure, Terminal

STEPS = 7
# Ids and load numbers are used up by wrong loads too.
OWN_NUMBERS = ("_row_id", "_key_id", "_load")
LOAD_NUMBERS = re.compile(r"\b(loads?|--replaces) \d+(, \d+)*")
COUNTS = ("rows", "added", "changed", "removed", "duplicates", "rejected", "versions")
seen = Counter()


def choose_model(random):
    """None leaves the table to --key."""
    if random.random() < 0.25:
        return None
    columns = {"due": {"type": "date"}, "amount": {"type": "decimal(12,3)"}, "zip": {"on_change": "ignore"},
               "name": {"on_change": "overwrite"}}
    table = {"columns": {name: column for name, column in columns.items() if random.random() < 0.55}}
    if random.random() < 0.3:
        table["styles"] = ["dbt"]
    if random.random() < 0.3:
        table["persist"] = True
    return table


def filled(rows):
    """A column of the model shows from when it is listed, but under --known-at from when it arrived."""
    return [[item for item in row.items() if item[1] is not None] for row in rows]


def first_difference(one, other):
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return next((a, b) for a, b in zip(one, other, strict=True) if a != b)
    return one, other


class Story:
    def __init__(self, slipping: Terminal, random: Random, table, key):
        self.random, self.table, self.key = random, table, key
        self.slipping, self.careful = slipping, slipping.twin()
        self.sender = Sender(random, len(key) == 2)
        self.files = self.right_loads = 0
        self.answers = {}  # what the slipping side has said, by the words that asked

    def both(self):
        return self.slipping, self.careful

    def save_model(self):
        for side in self.both():
            side.write("varve.yml", json.dumps({"tables": {"t": self.table | {"key": self.key}}}))

    def load(self, side, delivery: Delivery, *when):
        name = f"{self.files}.{'json' if delivery.is_json else 'csv'}"
        side.write(name, delivery.text())
        key = ["--key", ",".join(self.key)] if self.table is None and self.key else []
        return side.attempt("load", "t", name, *key, *delivery.flags, *(when or ["--at", str(delivery.day)]),
                            "--format", "json")

    def remember(self, load):
        words = ("history", "t", "--known-at", str(load))
        self.answers[words] = self.slipping.ask(*words)
        if self.random.random() < 0.25:
            snapshot = self.slipping.ask("snapshot", "create", "--date", "2024-03-01")[0]["snapshot_id"]
            words = ("show", "t", "--snapshot", str(snapshot))
            self.answers[words] = self.slipping.ask(*words)

    def slip(self, day: date):
        """Returns the wrong load's row of the log, or None if it was refused."""
        self.files += 1
        delivery = self.sender.delivery(day, is_wrong=True)
        done = self.load(self.slipping, delivery)
        if done.returncode not in (0, 2, 3):
            raise Failure(f"a wrong load failed: {done.stderr}")
        if done.returncode != 0:
            return None
        [report] = json.loads(done.stdout)
        self.remember(report["load"])
        return report

    def undo(self, load):
        self.slipping.run("undo", "t", str(load))
        seen["undos"] += 1

    def compare(self, subject, slipping, careful):
        if slipping != careful:
            slipping, careful = first_difference(slipping, careful)
            raise Failure(f"{subject} differs\nafter the mistakes: {slipping}\nwithout them:       {careful}")

    def history(self, side):
        return [[item for item in row.items() if item[0] not in OWN_NUMBERS] for row in side.ask("history", "t")]

    def compare_histories(self):
        self.compare("the history", *map(self.history, self.both()))
        self.compare("the model", *(re.sub(r" +mode: .*\n", "", side.run("model")) for side in self.both()))

    def deliver(self, day: date, replaces):
        self.files += 1
        delivery = self.sender.delivery(day, is_wrong=False)
        slipping = self.load(self.slipping, delivery, *["--replaces", str(replaces)] * bool(replaces))
        careful = self.load(self.careful, delivery)
        self.compare("the outcome", *((done.returncode, LOAD_NUMBERS.sub("N", done.stderr))
                                      for done in (slipping, careful)))
        seen["refusals" if careful.returncode else "replacements" if replaces else "loads"] += 1
        if careful.returncode != 0:
            if replaces:
                self.undo(replaces)
            return
        # A replacement is counted against what it replaces.
        names = ["versions"] if replaces else COUNTS
        self.compare("the report", *([json.loads(done.stdout)[0][name] for name in names]
                                     for done in (slipping, careful)))
        self.right_loads += 1
        self.compare_histories()

    def retype(self):
        """What `apply` changes is shown under --known-at too, and a snapshot would refuse it."""
        column = self.random.choice(["zip", "size", "id"])
        if column not in self.careful.ask("history", "t")[0] or any("--snapshot" in words for words in self.answers):
            return
        before = json.dumps(self.table)
        self.table["columns"].setdefault(column, {})["type"] = self.random.choice(["integer", "text", "double"])
        self.save_model()
        outcomes = [side.attempt("apply", "--format", "json") for side in self.both()]
        self.compare("the outcome of apply", *((done.returncode, done.stdout, done.stderr) for done in outcomes))
        if outcomes[0].returncode != 0:
            self.table = json.loads(before)
            self.save_model()
            return
        seen["retypes"] += 1
        self.answers.clear()
        self.compare_histories()

    def step(self, day: date):
        wrong = None
        while self.random.random() < 0.6:
            if wrong:
                self.undo(wrong["load"])
            wrong = self.slip(day + timedelta(days=self.random.choice([0, 0, 0, 0, -3, 1])))
        if wrong and (wrong["at"] != f"{day} 00:00:00" or self.random.random() < 0.35):
            self.undo(wrong["load"])
            wrong = None
        if not wrong and self.table and self.right_loads and self.careful.ask("history", "t") \
                and self.random.random() < 0.3:
            self.retype()
        self.deliver(day, wrong and wrong["load"])

    def play(self):
        if self.table is not None:
            self.save_model()
        for step in range(STEPS):
            self.step(FIRST_DAY + timedelta(days=2 * step))
        for words, answer in self.answers.items():
            self.compare(" ".join(words), filled(self.slipping.ask(*words)), filled(answer))
        if self.right_loads:
            self.slipping.run("verify")
            self.slipping.run("snapshot", "verify")


def tell(random: Random) -> Plot:
    table = choose_model(random)
    key = random.choice([["id"], ["id"], ["region", "id"], []])
    if not key and table:
        table["columns"] = {name: column for name, column in table["columns"].items() if "type" in column}
    return json.dumps({"key": key, "model": table}), lambda terminal: Story(terminal, random, table, key).play()


if __name__ == "__main__":
    status = main(__doc__, tell, cases=3)
    print(f"# {dict(seen)}")
    sys.exit(status or not (seen["undos"] and seen["loads"]))
