#!/usr/bin/env python3
"""Load windows or appended rows late, replace and undo them, and compare with the loads played in time order.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from checks import only, same, that
from runner import main

KEYS, STEPS = "abcdef", 10
COLUMNS = ["id", "n", "v"]


@dataclass
class Delivery:
    day: int
    mode: str
    rows: list
    lowest: int

    @property
    def at(self):
        return f"2024-01-{self.day:02} 00:00:00"

    def removes(self, row):
        return self.mode == "full" or (self.mode == "window" and row["n"] is not None and row["n"] >= self.lowest)


def play_in_order(deliveries):
    versions = []
    for delivery in sorted(deliveries, key=lambda delivery: delivery.day):
        news = list(delivery.rows)
        for version in versions if delivery.mode != "append" else []:
            row = only(COLUMNS, [version])[0]
            if version["_valid_to"] is None and row in news:
                news.remove(row)
            elif version["_valid_to"] is None and (delivery.removes(row) or row["id"] in {new["id"] for new in news}):
                version["_valid_to"] = delivery.at
        versions += [row | {"_valid_from": delivery.at, "_valid_to": None} for row in news]
    return versions


class Table:
    def __init__(self, terminal, random, mode):
        self.terminal, self.random, self.mode = terminal, random, mode
        self.standing = {}  # by the load's number
        self.days = list(range(1, 29))
        self.numbers = {key: random.randint(1, 5) for key in KEYS}

    def invent(self, day):
        self.numbers[self.random.choice(KEYS)] = self.random.choice([None, 1, 2, 3, 4, 5])
        pick = self.random.choices if self.mode == "append" else self.random.sample
        rows = [{"id": key, "n": self.numbers[key], "v": self.random.choice("xxy")}
                for key in pick(KEYS, k=self.random.randint(1, 5))]
        mode = self.mode if self.mode == "append" else self.random.choice(["window"] * 4 + ["delta", "full"])
        return Delivery(day, mode, rows, self.random.randint(1, 6))

    def attempt(self, outcome, day, *words):
        """It may be refused only if a later window would have met other rows."""
        done = self.terminal.attempt(*words, "--format", "json")
        if done.returncode == 0:
            number = json.loads(done.stdout)[-1]["load"]
            self.standing = {load or number: delivery for load, delivery in outcome.items()}
        else:
            is_followed = any(other.mode == "window" and other.day > day for other in self.standing.values())
            that(done.returncode == 3 and is_followed and "the window of load" in done.stderr, f"why\n{done.stderr}")
        found = only([*COLUMNS, "_valid_from", "_valid_to"], self.terminal.ask("history", "t"))
        same("the history", found, play_in_order(self.standing.values()))

    def deliver(self, day, others, *flags):
        delivery = self.invent(day)
        lines = [f"{row['id']},{row['n'] or ''},{row['v']}\n" for row in delivery.rows]
        self.terminal.write("t.csv", "".join(["id,n,v\n", *lines]))
        start = ["--window-from", str(delivery.lowest)] * (delivery.mode == "window")
        self.attempt(others | {0: delivery}, day, "load", "t", "t.csv", "--mode", delivery.mode, *start, *flags)

    def load(self):
        day = self.days.pop(self.random.randrange(8))
        self.deliver(day, self.standing, "--at", f"2024-01-{day:02}")

    def without_one(self):
        others = dict(self.standing)
        number = self.random.choice(sorted(others))
        return str(number), others.pop(number).day, others

    def replace(self):
        number, day, others = self.without_one()
        self.deliver(day, others, "--replaces", number)

    def undo(self):
        number, day, others = self.without_one()
        if others:
            self.attempt(others, day, "undo", "t", number)

    def play(self):
        table = {"mode": self.mode, "max_deletes": "100%", "columns": {"n": {"type": "integer"}}}
        table |= {"window": "n"} if self.mode == "window" else {}
        table |= {"key": ["id"]} if self.mode == "window" or self.random.random() < 0.5 else {}
        self.terminal.write("varve.yml", json.dumps({"tables": {"t": table}}))
        self.load()
        for step in self.random.choices([self.load, self.replace, self.undo], [5, 1, 2], k=STEPS):
            step()
        self.terminal.run("verify")


def tell(random):
    mode = random.choice(["window", "window", "append"])
    return f"mode: {mode}", lambda terminal: Table(terminal, random, mode).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
