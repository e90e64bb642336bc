"""One random story: a series of turns on one table, each mirrored in the ledger and checked.

By itself a story loads full extracts in time order. Everything else comes from its features.
"""

import hashlib
import json
from datetime import datetime, timedelta
from random import Random

import checks
from ledger import Ledger, Load
from rules import STEERING, Input, Key, Refused, Row, Rules
from terminal import Terminal

TURNS = 8
START = datetime(2023, 12, 30)
STEPS = [timedelta(days=1), timedelta(days=3), timedelta(hours=5), timedelta(seconds=2)]


class Feature:
    """One ingredient of a story. Each hook runs for every feature, in the order of FEATURES."""

    share = 0.5  # of the stories that have it

    def prepare(self, story: "Story") -> None:
        """Shape the table and its vocabulary before the first turn."""

    def take_turn(self, story: "Story") -> bool:
        """Do something other than load a new input, and return True; or pass."""
        return False

    def plan(self, story: "Story", file: Input) -> None:
        """Choose the next input's time, mode, columns or flags. It has no rows yet."""

    def dress(self, story: "Story", row: Row, at: datetime) -> None:
        """Fill in the steering columns of a new row of the delivery for `at`."""

    def revise(self, story: "Story", file: Input) -> None:
        """Alter the next input once it has rows."""


class Story:
    table = "item"

    def __init__(self, terminal: Terminal, random: Random, features: list[Feature]) -> None:
        self.terminal, self.random, self.features = terminal, random, features
        self.rules = Rules()
        self.keys: list[Key] = [(text,) for text in ["7", "007", "k", "K", "12"]]
        self.columns = ["colour", "size"]  # besides the key
        # Few values, so that a key often returns to one that it had before.
        self.values: list[str | None] = ["red", "blue", None]
        self.typed_values: dict[str, list[str | None]] = {}
        for feature in features:
            feature.prepare(self)
        self.ledger = Ledger(self.rules, self.keys)
        self.loads: list[Load] = []  # whether or not they still stand
        self.memory = checks.Memory()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def play(self) -> None:
        rules = self.rules
        if rules.settings or rules.columns:
            table = {"key": rules.key, **rules.settings, "columns": rules.columns}
            self.terminal.write("varve.yml", json.dumps({"tables": {self.table: table}}) + "\n")
        for _ in range(TURNS):
            if not any(feature.take_turn(self) for feature in self.features):
                self.load(self.fill(self.plan()))
        if self.loads:
            checks.closing(self)

    def past_time(self) -> datetime:
        """A time at which some load spoke, be it undone since."""
        deliveries = [delivery for load in self.loads for delivery in load.deliveries]
        times = {each.at for each in deliveries} | set(self.ledger.timeline().times())
        return self.random.choice(sorted(times) or [START])

    def plan(self) -> Input:
        newest = max((load.deliveries[-1].at for load in self.ledger.standing), default=START)
        columns = list(dict.fromkeys([*self.rules.key, *self.columns, *self.ledger.columns]))
        file = Input(newest + self.random.choice(STEPS), "full", columns, flags={"max-deletes": "100%"})
        for feature in self.features:
            feature.plan(self, file)
        return file

    def fill(self, file: Input) -> Input:
        entity = file.flags.get("entity")
        keys = [key for key in self.keys if entity in (None, key[0])]
        share = 0.4 if file.mode == "delta" else 0.75
        for at in file.batches or [file.at]:
            chosen = [key for key in keys if self.chance(share)] or keys[:1]
            file.rows += [self.invent_row(key, file, at) for key in chosen]
        self.random.shuffle(file.rows)
        for feature in self.features:
            feature.revise(self, file)
        return file

    def invent_row(self, key: Key, file: Input, at: datetime) -> Row:
        """Mostly a row that the key has had before: equal neighbours are the hard case."""
        row: Row = dict.fromkeys(file.columns) | dict(zip(self.rules.key, key))
        sent = [each for load in self.loads for each in load.file.rows] + file.rows
        earlier = [each for each in sent if self.rules.key_of(each) == key and self.rules.parse(each)]
        if earlier:
            pattern = self.random.choice([earlier[-1], self.random.choice(earlier)])
            row |= {name: pattern[name] for name in row if name in pattern}
        if self.chance(0.45):
            column = self.random.choice([n for n in row if n not in (*self.rules.key, *STEERING)])
            row[column] = self.random.choice(self.typed_values.get(column, self.values))
        for feature in self.features:
            feature.dress(self, row, at)
        return row

    def spell(self, time: datetime) -> str:
        return self.rules.local(time).isoformat() if self.chance(0.7) else f"{time.isoformat()}Z"

    def load_command(self, file: Input) -> list[str]:
        text = self.rules.as_csv(file)
        name = f"{hashlib.sha256(text.encode()).hexdigest()[:8]}.csv"
        self.terminal.write(name, text)
        flags = {"key": ",".join(self.rules.key), "mode": file.mode} | file.flags
        if "replaces" not in flags:
            flags["at"] = self.spell(file.at)
        words = [word for flag, value in flags.items() for word in (f"--{flag}", value)]
        return ["load", self.table, name, *words, *(["--yes"] if file.mode == "overwrite" else [])]

    def load(self, file: Input, replaced: Load | None = None) -> None:
        original = None if replaced else self.ledger.repeated_by(file)
        command = self.load_command(file)
        if original:
            checks.repeat(self, command, original)
            return
        try:
            load = self.ledger.admit(file, replaced)
        except Refused as reason:
            checks.refused(self, command, reason)
            return
        [report] = self.terminal.ask(*command)
        load.number = report["load"]
        before = list(self.ledger.standing)
        if replaced:
            self.ledger.undo(replaced)
        self.ledger.add(load)
        self.loads.append(load)
        checks.loaded(self, load, report, before, replaced)

    def undo(self, load: Load) -> None:
        is_default = [load] == self.ledger.standing[-1:] and self.chance(0.5)
        command = ["undo", self.table, *([] if is_default else [str(load.number)])]
        if load.number in self.memory.undone:
            checks.writes_nothing(self, command, status=2)
            return
        try:
            self.ledger.check_undo(load)
        except Refused as reason:
            checks.refused(self, command, reason)
            return
        [report] = self.terminal.ask(*command)
        self.ledger.undo(load)
        checks.undone(self, load, report)
