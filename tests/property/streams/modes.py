#!/usr/bin/env python3
"""Load windows or appended rows late, replace and undo them, and compare with the loads played in time order.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import sys
from dataclasses import dataclass, replace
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

    def lines(self):
        return [f"{row['id']},{row['n'] or ''},{row['v']}" for row in self.rows]

    def removes(self, row):
        return self.mode == "full" or (self.mode == "window" and row["n"] is not None and row["n"] >= self.lowest)


def play_in_order(deliveries, tracked):
    versions = []
    for delivery in sorted(deliveries, key=lambda delivery: delivery.day):
        news = list(delivery.rows)
        for version in versions if delivery.mode != "append" else []:
            if version["_valid_to"] is not None:
                continue
            row = next((new for new in news if new["id"] == version["id"]), None)
            if row and only(tracked, [row]) == only(tracked, [version]):
                version |= row
                news.remove(row)
            elif row or delivery.removes(version):
                version["_valid_to"] = delivery.at
        versions += [row | {"_valid_from": delivery.at, "_valid_to": None} for row in news]
    return versions


def joined(versions):
    """As if a change of n had begun no version."""
    spans = []
    for version in sorted(versions, key=lambda version: (version["id"], version["_valid_from"])):
        if spans and [spans[-1][name] for name in ("id", "v", "_valid_to")] == [
                version[name] for name in ("id", "v", "_valid_from")]:
            spans[-1]["_valid_to"] = version["_valid_to"]
        else:
            spans.append(dict(version))
    return spans


class Table:
    def __init__(self, terminal, random, mode, on_change):
        self.terminal, self.random, self.mode, self.on_change = terminal, random, mode, on_change
        self.tracked = COLUMNS if on_change == "version" else ["id", "v"]
        self.is_tracked_late = False
        self.standing = {}  # each load's deliveries, by its number
        self.days = list(range(1, 29))
        self.numbers = {key: random.randint(1, 5) for key in KEYS}
        self.moves = random.choice([1, 3, 6])  # the keys whose number is drawn anew for each delivery

    def invent(self, day):
        for key in self.random.sample(KEYS, self.moves):
            self.numbers[key] = self.random.choice([None, 1, 2, 3, 4, 5])
        pick = self.random.choices if self.mode == "append" else self.random.sample
        rows = [{"id": key, "n": self.numbers[key], "v": self.random.choice("xxy")}
                for key in pick(KEYS, k=self.random.randint(1, 5))]
        mode = self.mode if self.mode == "append" else self.random.choice(["window"] * 4 + ["delta", "full"])
        return Delivery(day, mode, rows, self.random.randint(1, 6))

    def deliveries(self):
        return [delivery for batches in self.standing.values() for delivery in batches]

    def attempt(self, outcome, day, *words):
        """It may be refused only if it is late, and a window would have met other or unknown rows."""
        done = self.terminal.attempt(*words, "--format", "json")
        if done.returncode == 0:
            number = json.loads(done.stdout)[-1]["load"]
            self.standing = {load or number: batches for load, batches in outcome.items()}
        else:
            later = {other.mode for other in self.deliveries() if other.day > day}
            is_moved = "window" in later and "the window of load" in done.stderr
            is_unknown = later and self.on_change == "overwrite" and "n has been untracked" in done.stderr
            that(done.returncode == 3 and (is_moved or is_unknown), f"why\n{done.stderr}")
        found = self.terminal.ask("history", "t")
        found = joined(found) if self.is_tracked_late else found
        wanted = play_in_order(self.deliveries(), self.tracked)
        compared = [*self.tracked, "_valid_from", "_valid_to"]
        same("the history", only(compared, found), only(compared, wanted))

    def deliver(self, day, since, others, *flags):
        delivery = self.invent(day)
        self.terminal.write("t.csv", "".join(["id,n,v\n", *(f"{line}\n" for line in delivery.lines())]))
        start = ["--window-from", str(delivery.lowest)] * (delivery.mode == "window")
        self.attempt(others | {0: [delivery]}, since, "load", "t", "t.csv", "--mode", delivery.mode, *start, *flags)

    def take_day(self):
        return self.days.pop(self.random.randrange(8))

    def load(self):
        day = self.take_day()
        self.deliver(day, day, self.standing, "--at", f"2024-01-{day:02}")

    def load_batches(self):
        mode = self.random.choice(["delta", "delta", "full"])
        batches = [replace(self.invent(day), mode=mode) for day in sorted([self.take_day(), self.take_day()])]
        lines = [f"{line},{batch.at}\n" for batch in batches for line in batch.lines()]
        self.terminal.write("t.csv", "".join(["id,n,v,day\n", *lines]))
        words = ["load", "t", "t.csv", "--mode", mode, "--batch-column", "day"]
        self.attempt(self.standing | {0: batches}, batches[0].day, *words)

    def without_one(self):
        others = dict(self.standing)
        number = self.random.choice(sorted(others))
        return str(number), others.pop(number), others

    def replace(self):
        number, batches, others = self.without_one()
        self.deliver(batches[-1].day, batches[0].day, others, "--replaces", number)

    def undo(self):
        number, batches, others = self.without_one()
        if others:
            self.attempt(others, batches[0].day, "undo", "t", number)

    def write_model(self, on_change):
        columns = {"n": {"type": "integer", "on_change": on_change}}
        table = {"mode": self.mode, "max_deletes": "100%", "columns": columns}
        table |= {"window": "n"} if self.mode == "window" else {}
        table |= {"key": ["id"]} if self.mode == "window" or self.random.random() < 0.5 else {}
        self.terminal.write("varve.yml", json.dumps({"tables": {"t": table}}))

    def track(self):
        self.write_model("version")
        self.terminal.run("apply")
        self.is_tracked_late = True

    def play(self):
        self.write_model(self.on_change)
        self.load()
        steps = [self.load] * 5 + [self.load_batches] * (self.mode == "window")
        steps += [self.track] * (self.on_change == "overwrite")
        # An undo cannot bring back every overwritten value.
        steps += [self.replace, self.undo, self.undo] * (self.on_change == "version")
        for step in self.random.choices(steps, k=STEPS):
            step()
        self.terminal.run("verify")


def tell(random):
    mode, on_change = random.choice([("window", "version")] * 2 + [("window", "overwrite"), ("append", "version")])
    return f"mode: {mode}, on_change: {on_change}", lambda terminal: Table(terminal, random, mode, on_change).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
