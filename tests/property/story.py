"""One random story: a series of turns on one table, each mirrored in the ledger and checked.

By itself a story loads full extracts in time order. Everything else comes from its features.
"""

import csv
import hashlib
import io
from collections import Counter
from datetime import datetime, timedelta
from random import Random

import checks
from ledger import Delivery, Ledger, Row
from terminal import Terminal

TURNS = 8
START = datetime(2023, 12, 30)
STEPS = [timedelta(days=1), timedelta(days=3), timedelta(hours=5), timedelta(seconds=2)]


class Feature:
    """One ingredient of a story. Each hook runs for every feature, in the order of FEATURES."""

    def prepare(self, story: "Story") -> None:
        """Shape the table and its vocabulary before the first turn."""

    def take_turn(self, story: "Story") -> bool:
        """Do something other than a new delivery, and return True; or pass."""
        return False

    def plan(self, story: "Story", delivery: Delivery) -> None:
        """Choose the next delivery's time, mode, columns or flags. It has no rows yet."""

    def revise(self, story: "Story", delivery: Delivery) -> None:
        """Alter the next delivery once it has rows."""

    def inspect(self, story: "Story") -> None:
        """Make further checks after the last turn."""


def as_csv(delivery: Delivery) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, delivery.columns, lineterminator="\n", extrasaction="ignore")
    writer.writeheader()
    writer.writerows(delivery.rows)
    return text.getvalue() + "".join(f"{line}\n" for line in delivery.raw_lines)


class Story:
    table = "item"

    def __init__(self, terminal: Terminal, random: Random, features: list[Feature]) -> None:
        self.terminal, self.random, self.features = terminal, random, features
        self.key = ["id"]
        self.keys: list[tuple[str | None, ...]] = [(text,) for text in ["7", "007", "k", "K", "12"]]
        # Few values, so that a key often returns to one that it had before.
        self.values: list[str | None] = ["red", "blue", None]
        for feature in features:
            feature.prepare(self)
        self.ledger = Ledger(self.key)
        self.reports: list[dict] = []  # the row that each load printed

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def play(self) -> None:
        for _ in range(TURNS):
            if not any(feature.take_turn(self) for feature in self.features):
                self.deliver(self.draft())
            if self.ledger.deliveries:
                checks.history(self)
        if self.ledger.deliveries:
            checks.closing(self)
            for feature in self.features:
                feature.inspect(self)

    def draft(self) -> Delivery:
        at = max(self.ledger.times(), default=START) + self.random.choice(STEPS)
        columns = self.ledger.columns() or [*self.key, "colour", "size"]
        delivery = Delivery(at, "full", columns, [], {"max-deletes": "100%"})
        for feature in self.features:
            feature.plan(self, delivery)
        share = 0.8 if delivery.mode == "full" else 0.4
        keys = [key for key in self.keys if self.chance(share)] or self.keys[:1]
        self.random.shuffle(keys)
        delivery.rows = [self.invent_row(key, delivery) for key in keys]
        for feature in self.features:
            feature.revise(self, delivery)
        return delivery

    def invent_row(self, key: tuple[str | None, ...], delivery: Delivery) -> Row:
        """Mostly a row that the key has at some time: equal neighbours are the hard case."""
        row: Row = dict.fromkeys(delivery.columns) | dict(zip(self.key, key))
        for time in (delivery.at, self.random.choice(self.ledger.times() or [START])):
            if self.chance(0.5):
                row |= self.ledger.table_at(time).get(key, {})
        if self.chance(0.4):
            column = self.random.choice([name for name in row if name not in self.key])
            row[column] = self.random.choice(self.values)
        return row

    def load_command(self, delivery: Delivery) -> list[str]:
        text = as_csv(delivery)
        name = f"{hashlib.sha256(text.encode()).hexdigest()[:8]}.csv"
        self.terminal.write(name, text)
        flags = {"key": ",".join(self.key), "mode": delivery.mode, "at": delivery.at.isoformat()}
        words = [word for flag in (flags | delivery.flags).items() for word in (f"--{flag[0]}", flag[1])]
        return ["load", self.table, name, *words]

    def repeated_by(self, delivery: Delivery) -> Delivery | None:
        """The standing delivery of which this one is only a repeat, if any."""
        last = self.ledger.last_word_at(delivery.at)
        same = last and all(
            part(last) == part(delivery) for part in (as_csv, lambda each: (each.mode, each.flags))
        )
        return last if same else None

    def deliver(self, delivery: Delivery) -> None:
        command = self.load_command(delivery)
        if delivery.refusal:
            checks.refused(self, command, delivery.refusal)
        elif original := self.repeated_by(delivery):
            printed = [report for report in self.reports if report["load"] == original.load]
            checks.same("a repeated load's report", self.terminal.ask(*command), printed)
        else:
            self.record(delivery, self.terminal.ask(*command))

    def record(self, delivery: Delivery, printed: list[dict]) -> None:
        self.ledger.deliveries.append(delivery)
        effect = Counter(difference.change for difference in self.ledger.effect_of_latest())
        distinct = {self.ledger.key_of(row) for row in delivery.rows}
        expected = {change: effect[change] for change in ("added", "changed", "removed")} | {
            "at": str(delivery.at),
            "mode": delivery.mode,
            "rows": len(delivery.rows),
            "duplicates": len(delivery.rows) - len(distinct),
        }
        checks.same("the load's report", checks.only(expected, printed), [expected])
        delivery.load = printed[0]["load"]
        checks.that(all(each["load"] < delivery.load for each in self.reports), "load numbers rise")
        self.reports += printed
