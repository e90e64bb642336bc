"""What a derived table should hold: SQLite runs its query at every time at which anything may change."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from checks import TICK
from queries import Query
from rules import Rules

DAWN, NEVER = datetime.min, datetime.max


@dataclass
class Span:
    row: dict  # without its NULLs
    start: datetime
    end: datetime = NEVER
    number: int = 0
    row_id: int = 0


@dataclass
class History:
    columns: list
    spans: list
    start: datetime  # of its first delivery

    def at(self, time):
        return [span.row for span in self.spans if span.start <= time < span.end]

    def without(self, is_gone):
        return replace(self, spans=[span for span in self.spans if not is_gone(span.row)])


class Duplicate(Exception):
    """The result repeats a key, first at the time given."""


def plain(row):
    """Engines differ in the types of numbers, and SQLite adds up decimals as doubles."""
    return {name: value if isinstance(value, str) else round(float(value), 6)
            for name, value in row.items() if value is not None and not name.startswith("_")}


def within(spans, start, end):
    clipped = [replace(span, start=max(span.start, start), end=min(span.end, end)) for span in spans]
    return [span for span in clipped if span.start < span.end]


@dataclass
class Derivation:
    query: Query
    rules: Rules  # for the grain
    inputs: dict  # the History of each

    def key_of(self, row):
        return tuple(row.get(name) for name in self.query.key.split()) or tuple(sorted(row.items()))

    def next_time(self, time):
        on_grain = self.rules.on_grain
        return on_grain(on_grain(time) + timedelta(hours=30)) if self.rules.has("grain") else time + TICK

    def result(self, time):
        with closing(sqlite3.connect(":memory:")) as db:
            for name, history in self.inputs.items():
                db.execute(f"CREATE TABLE {name} ({', '.join(history.columns)})")
                db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(history.columns))})",
                               [[row.get(column) for column in history.columns] for row in history.at(time)])
            cursor = db.execute(self.query.text.format_map({name: name for name in self.inputs}))
            columns = [column[0] for column in cursor.description]
            return columns, [plain(dict(zip(columns, row, strict=True))) for row in cursor]

    def history(self, since=DAWN, is_strict=True):
        start = min(history.start for history in self.inputs.values())
        start = start if start == NEVER else self.rules.on_grain(start)
        edges = {time for each in self.inputs.values() for span in each.spans for time in (span.start, span.end)}
        times = {max(self.rules.on_grain(time), start, since) for time in (edges | {start}) - {NEVER}} - {NEVER}
        spans, running, numbers = [], {}, Counter()
        for time in sorted(times):
            rows, seen = {}, Counter()
            for row in self.result(self.next_time(time) - TICK)[1]:
                seen[self.key_of(row)] += 1
                rows[self.key_of(row), seen[self.key_of(row)]] = row
            if is_strict and len(seen) < len(rows):
                raise Duplicate(time)
            for key in [key for key, span in running.items() if rows.get(key) != span.row]:
                running.pop(key).end = time
            for key in rows.keys() - running.keys():
                numbers[key] += 1
                running[key] = Span(rows[key], time, number=numbers[key])
                spans.append(running[key])
        return History(self.result(DAWN)[0], spans, start)

    def keys_that_need(self, name, is_gone):
        """The keys whose history would be another without some rows of an input."""
        if name not in self.inputs:
            return set()
        other = replace(self, inputs=self.inputs | {name: self.inputs[name].without(is_gone)})
        ours, theirs = ({(self.key_of(span.row), str(span)) for span in each.history(is_strict=False).spans}
                        for each in (self, other))
        return {key for key, _ in ours ^ theirs}
