"""A story whose table has a horizon: the ledger keeps every load, and the repairs say what of it shows."""

import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from checks import only, same, same_promised, that
from ledger import Ledger, Load
from rules import Input, Key, Refused
from story import TURNS, Story


@dataclass
class Horizon:
    pruned_to: datetime | None = None
    rekeyed_to: datetime | None = None
    rekeyed_by: int = 0
    # How far varve's version numbers are from the ledger's, once a rebuild has followed a prune.
    offsets: Counter = field(default_factory=Counter)

    def check(self, time):
        if self.pruned_to and time <= self.pruned_to:
            raise Refused("at or before the prune")
        if self.rekeyed_to and time < self.rekeyed_to:
            raise Refused("before the change of key")

    def clip(self, start):
        return max(start, str(self.pruned_to)) if self.pruned_to else start

    def keeps(self, end):
        return not (self.pruned_to and end and str(end) <= str(self.pruned_to))


class RepairStory(Story):
    def play(self):
        self.horizon = Horizon()
        self.model_key = list(self.rules.key)
        self.erased: set[Key] = set()
        self.erased_column = None
        self.spans = {}  # the first and last time of which each load spoke
        self.histories = {}  # as each write left it
        self.snapshots = {}  # the rows of each
        self.last_number = 0
        self.write_model()
        for _ in range(TURNS + 6):
            if not any(feature.take_turn(self) for feature in self.features):
                self.load(self.fill(self.plan()))
        if self.loads:
            self.check_past()

    def write_model(self):
        table = {"key": self.model_key, **self.rules.settings, "columns": self.rules.columns}
        self.terminal.write("varve.yml", json.dumps({"tables": {self.table: table}}) + "\n")

    def versions(self):
        return [each for each in self.ledger.timeline().versions() if each.key not in self.erased]

    def check_history(self, report):
        that(report["load"] > self.last_number, "load numbers rise")
        self.last_number, horizon = report["load"], self.horizon
        rows = self.histories[report["load"]] = self.terminal.ask("history", self.table)
        expected = [
            each.row | {"_valid_from": horizon.clip(str(each.start)), "_valid_to": each.end and str(each.end),
                        "_version": each.number + horizon.offsets[each.key]}
            for each in self.versions() if horizon.keeps(each.end)
        ]
        names = [name for name in (expected[0] if expected else []) if not rows or name in rows[0]]
        clipped = [row | {"_valid_from": horizon.clip(row["_valid_from"])} for row in rows]
        same_promised(self, "the history", only(names or ["_version"], clipped), only(names, expected))

    def check_past(self):
        """What was known is refused, or from the prune on as it was. Snapshots are whole."""
        def lasting(rows):
            return [row for row in rows if self.horizon.keeps(row["_valid_to"])]

        for number, then in self.histories.items():
            done = self.terminal.attempt("history", self.table, "--known-at", str(number), "--format", "json")
            that(done.returncode == 0 or done.returncode == 3 and number < self.last_number, done.stderr)
            if done.returncode == 0:
                same(f"the history as known at load {number}", lasting(json.loads(done.stdout)), lasting(then))
        for number, rows in self.snapshots.items():
            same(f"snapshot {number}", self.terminal.ask("show", self.table, "--snapshot", number), rows)
        self.terminal.run("verify")
        self.terminal.run("snapshot", "verify")

    def times_of(self, load, replaced):
        """Those that it speaks of. A delta with row times speaks only through its rows."""
        load.number = -1
        others = [each for each in self.ledger.standing if each is not replaced]
        times = [each.time for each in self.ledger.timeline([*others, load]).statements
                 if each.load == -1 and each.key not in self.erased]
        has_only_rows = load.file.mode == "delta" and self.rules.has("time_column")
        return times if has_only_rows else [*times, *self.ledger.stated_times(load)]

    def check_undo(self, load):
        if load.number < self.horizon.rekeyed_by:
            raise Refused("before the change of key")
        self.horizon.check(self.spans[load][0])

    def admit(self, file, replaced):
        if replaced:
            self.ledger.check_undo(replaced)
        if file.mode == "overwrite":  # which no date can refuse
            load = Ledger(self.rules, self.keys).admit(self.as_stored(file), None)
        else:
            load = self.ledger.admit(self.as_stored(file), replaced, self.erased)
        times = self.times_of(load, replaced)
        span = times or self.ledger.stated_times(load)
        self.spans[load] = min(span), max(span)
        if replaced:
            self.check_undo(replaced)
        if times and file.mode != "overwrite":
            self.horizon.check(min(times))
        return load

    def as_stored(self, file):
        if self.erased_column not in file.columns:
            return file
        return Input(**vars(file) | {"rows": [row | {self.erased_column: None} for row in file.rows]})

    def load(self, file: Input, replaced: Load | None = None, command=None, check=True):
        """Whether a file is a repeat is for the other stories to say: it changes nothing either way."""
        if file.mode == "overwrite":
            self.drop_snapshots()
        done = self.terminal.attempt(*(command or self.load_command(file)), "--format", "json")
        report = json.loads(done.stdout)[0] if done.returncode == 0 else None
        if report and report["load"] <= self.last_number:
            return None
        try:
            load = self.admit(file, replaced)
        except Refused as reason:
            that(done.returncode == 3, f"it is refused: {reason}\n{done.stderr}")
            return None
        that(report is not None, f"it loads\n{done.stderr}")
        load.number = report["load"]
        if replaced:
            self.withdraw(replaced)
        self.ledger.add(load)
        self.loads.append(load)
        if file.mode == "overwrite":
            self.horizon, self.histories = Horizon(), {}
        if check:
            self.check_history(report)
        return report

    def withdraw(self, load):
        self.ledger.undo(load)
        self.memory.undone.add(load.number)
        self.ledger.is_exact &= not self.horizon.pruned_to

    def undo(self, load: Load):
        command = ["undo", self.table, str(load.number)]
        if load.number in self.memory.undone:
            return
        try:
            self.ledger.check_undo(load)
            self.check_undo(load)
        except Refused:
            self.terminal.run(*command, status=3)
            return
        [report] = self.terminal.ask(*command)
        self.withdraw(load)
        self.check_history(report)

    def drop_snapshots(self):
        for number in self.snapshots:
            [row] = self.terminal.ask("snapshot", "drop", number, "--yes")
            that(row["dropped_at"] is not None, "a dropped snapshot is marked")
        self.snapshots = {}

    def repair(self, *words):
        """Asks first, rehearses, and does it. Snapshots that stand in the way are given up."""
        done = self.terminal.attempt(*words)
        if done.returncode == 3 and self.snapshots and "snapshot drop" in done.stderr:
            self.drop_snapshots()
        else:
            that(done.returncode == 2 and "--yes" in done.stderr, f"it asks for --yes\n{done.stderr}")
        rehearsed, real = (self.terminal.ask(*words, flag) for flag in ("--dry-run", "--yes"))
        counts = ["load", "mode", "at", "rows", "rejected", "versions"]
        same("the dry run's report", only(counts, rehearsed), only(counts, real))
        return real[-1]
