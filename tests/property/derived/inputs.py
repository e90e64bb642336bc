"""The loaded tables of a story, each with the reference timeline of its loads."""

from dataclasses import replace
from datetime import datetime, timedelta

from ledger import Ledger, Load
from oracle import NEVER, History, Span, plain
from rules import BATCH, ROW_TIME, Input, Rules

# Berlin's clocks go forward on the 31st. Its midnight is at 23:00 before, and at 22:00 after.
TIMES = [datetime(2024, 3, 26) + timedelta(days=day, hours=hour) for day in range(10) for hour in (9, 22, 23)]
KEYS = {"customer": ["quixote", "sancho", "teresa", "urganda"], "plan": ["p1", "p2", "p3"]}
VALUES = {
    "customer": {"city": ["oslo", "rome"], "plan_id": ["p1", "p2", "p3", None],
                 "amount": ["0.10", "0.20", "0.20", "12.35", None], "note": ["note-a-{}", "note-b-{}", None]},
    "plan": {"price": ["0.70", "9.99", None], "label": ["label-{}", "label-{}-new"]},
}
# What only a key's own rows hold, and only a column.
KEY_MARKERS = {"customer": "{}", "plan": "label-{}"}
SECRET_COLUMNS = {"customer": "note", "plan": "label"}


class Loaded:
    def __init__(self, role, random, has_row_times, lists_columns):
        self.role, self.name, self.random = role, role, random
        self.values = dict(VALUES[role])
        self.rules = Rules(settings={"max_deletes": "100%"} | ({"time_column": ROW_TIME} if has_row_times else {}))
        self.rules.columns = {name: {"type": "decimal(8,2)" if name in ("amount", "price") else "text"}
                              for name in ["id", *self.values] if lists_columns or name in ("amount", "price")}
        self.ledger = Ledger(self.rules, [(key,) for key in KEYS[role]])
        self.changes = {}  # to its entry in the model
        self.firsts = {}  # the earliest time of each load
        self.latest = {}  # the row that was last made up for each key
        self.known_keys, self.erased, self.erased_column = set(), set(), None
        self.pruned_to = None

    def definition(self):
        return {"key": ["id"], **self.rules.settings, "columns": self.rules.columns} | self.changes

    @property
    def has_columns(self):
        """Without loads it has only those that the model lists."""
        return bool(self.ledger.standing) or "id" in self.rules.columns

    def invent_row(self, key):
        fresh = {name: self.random.choice(values) for name, values in self.values.items()}
        row = fresh | {name: value for name, value in self.latest.get(key, {}).items() if self.random.random() < 0.8}
        self.latest[key] = row
        return {"id": key} | {name: value and value.format(key) for name, value in row.items()}

    def invent(self, at, mode, may_batch):
        random, is_timed = self.random, self.rules.has("time_column")
        file = Input(at, mode, ["id", *self.values])
        share = random.choice([0, *[0.4 if mode == "delta" else 0.85] * 9])
        if may_batch and mode in ("full", "delta") and not is_timed and share and random.random() < 0.2:
            file.batches = sorted({at, *random.sample(TIMES, 2)})
            file.columns.append(BATCH)
        file.columns += [ROW_TIME] * is_timed
        for time in file.batches or [at]:
            for key in (key for key in KEYS[self.role] if random.random() < share):
                ages = random.sample([0, 1, 600, 1440, 3000], random.randint(1, 2) if is_timed else 1)
                file.rows += [self.invent_row(key) | ({BATCH: time} if file.batches else {})
                              | ({ROW_TIME: time - timedelta(minutes=age)} if is_timed else {}) for age in ages]
        return file

    def add(self, file, number):
        load = Load(file, self.rules.read(file), number)
        self.forget([load])
        self.ledger.add(load)
        facts = [fact for delivery in load.deliveries for fact in delivery.facts]
        self.known_keys |= {fact.key[0] for fact in facts}
        self.firsts[load] = min([fact.time for fact in facts if fact.time] or [load.deliveries[0].at])
        if file.mode == "overwrite":
            self.pruned_to = None

    def forget(self, loads):
        """Takes what is erased out of the loads."""
        blank = {self.erased_column: None} if self.erased_column else {}
        for delivery in (delivery for load in loads for delivery in load.deliveries):
            delivery.facts = [replace(fact, values=fact.values | blank)
                              for fact in delivery.facts if fact.key[0] not in self.erased]

    @property
    def history(self):
        spans = [Span(plain(each.row), each.start, each.end or NEVER) for each in self.ledger.timeline().versions()]
        start = min((self.firsts[load] for load in self.ledger.standing), default=NEVER)
        return History(["id", *self.values], spans, start)
