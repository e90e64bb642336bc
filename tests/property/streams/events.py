#!/usr/bin/env python3
"""Load change events late, twice and by mistake, and compare with the events played in their order.

They come in Debezium's envelope, or as rows with a time and a marker. Prints TAP. A failure comes with
a shell script that replays it.
"""

import json
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from checks import only, same, that
from runner import main

START = datetime(2024, 1, 1)
KEYS, FILES = "abcd", 7
SAME = "__debezium_unavailable_value"
TABLES = {
    "envelope": {"read": {"envelope": "debezium"}},
    "rows": {"mode": "delta", "time_column": "at", "unchanged": [SAME], "sequence": "place",
             "delete_marker": {"column": "op", "values": ["d"]}},
}


@dataclass(frozen=True)
class Event:
    at: datetime
    op: str
    key: str
    v: str
    w: str
    old_key: str

    def in_envelope(self):
        row = {"id": self.key, "v": self.v, "w": self.w}
        before = {"id": self.old_key} if self.op == "d" or self.old_key != self.key else None
        source = {"table": "t", "ts_ms": (self.at - datetime(1970, 1, 1)) // timedelta(milliseconds=1)}
        return {"op": self.op, "before": before, "after": row if self.op in "cu" else None, "source": source}


def play_in_order(events):
    """The versions, and whether a value that is unchanged had no previous state. It then stays as it is."""
    rows, versions, current, lacks = {}, [], {}, False
    for at, together in groupby(sorted(events, key=lambda event: event.at), key=lambda event: event.at):
        for event in together:
            before = rows.pop(event.old_key, None)
            if event.op == "t":
                rows.clear()
            elif event.op != "d":
                w = before["w"] if before and event.w == SAME else event.w
                rows[event.key] = {"id": event.key, "v": event.v, "w": w}
                lacks |= w == SAME
        for key in KEYS:
            if key in current and only(["id", "v", "w"], [current[key]]) != [rows.get(key)]:
                current.pop(key)["_valid_to"] = str(at)
            if key in rows and key not in current:
                current[key] = rows[key] | {"_valid_from": str(at), "_valid_to": None}
                versions.append(current[key])
    return versions, lacks


class Stream:
    def __init__(self, terminal, random, form, fills):
        self.terminal, self.random, self.form, self.fills = terminal, random, form, fills
        self.files = self.invent()
        self.standing = {}  # the number of each file's load

    def invent(self):
        """Files that may overlap in time, but never share an instant."""
        files, alive, at, place = [[] for _ in range(FILES)], set(), START, 0
        while place < FILES:
            at += timedelta(hours=1)
            file = files[min(place + (self.random.random() < 0.1), FILES - 1)]
            for _ in range(self.random.choice([1, 1, 2, 4])):
                file.append(self.invent_event(at, alive))
            place += bool(files[place]) and self.random.random() < 0.4
        return files

    def invent_event(self, at, alive):
        key = old_key = self.random.choice(KEYS)
        op = self.random.choice("uuuud") if key in alive else "c"
        if self.form == "envelope" and at > START + timedelta(hours=3) and self.random.random() < 0.05:
            op = "t"
            alive.clear()
        if op == "u" and self.form == "envelope" and self.random.random() < 0.2:
            key = self.random.choice(sorted(set(KEYS) - alive | {key}))
        alive.discard(old_key)
        alive.update(key * (op in "cu"))
        is_same = op == "u" and self.fills and self.random.random() < 0.4
        return Event(at, op, key, self.random.choice("xy"), SAME if is_same else self.random.choice("pq"), old_key)

    def write(self, place):
        events = self.files[place]
        if self.form == "envelope":
            rows = [event.in_envelope() for event in events]
        else:
            rows = [{"id": event.key, "v": event.v, "w": event.w, "op": event.op, "at": str(event.at), "place": n}
                    for n, event in enumerate(events)]
            self.random.shuffle(rows)
        self.terminal.write(f"{place}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))

    def expected(self, places):
        return play_in_order([event for place in places for event in self.files[place]])

    def attempt(self, places, is_in_order, *words):
        """Only a write among the times of others may be refused, for a fill. It then changes nothing."""
        done = self.terminal.attempt(*words, "--format", "json")
        if done.returncode != 0:
            that(done.returncode == 3 and self.fills and "unchanged" in done.stderr, f"a fill is why\n{done.stderr}")
            that(not is_in_order or self.expected(places)[1], f"events in order are taken\n{done.stderr}")
        self.check(places if done.returncode == 0 else self.standing)
        return done.returncode == 0 and json.loads(done.stdout)[0]["load"]

    def check(self, places):
        if places or self.standing:
            expected = self.expected(places)[0]
            that(all(row["w"] != SAME for row in expected), "a value without a previous state is refused")
            columns = ["id", "v", "w", "_valid_from", "_valid_to"]
            same("the history", only(columns, self.terminal.ask("history", "t")), expected)

    def load(self, place):
        end = max((event.at for other in self.standing for event in self.files[other]), default=START)
        number = self.attempt([*self.standing, place], self.files[place][0].at > end,
                              "load", "t", f"{place}.jsonl", "--at", "2024-06-01")
        if number:
            self.standing[place] = number

    def undo(self):
        *kept, place = self.standing
        if kept and self.attempt(kept, True, "undo", "t"):
            del self.standing[place]

    def play(self):
        table = {"key": ["id"], "columns": {"v": {}, "w": {}}} | TABLES[self.form]
        if self.form == "rows":
            table["columns"] |= {name: {"on_change": "ignore"} for name in ("op", "place")}
        self.terminal.write("varve.yml", json.dumps({"tables": {"t": table}}))
        for place in range(FILES):
            self.write(place)
        self.load(0)
        for _ in range(2 * FILES):
            missing = [place for place in range(FILES) if place not in self.standing]
            if missing and self.random.random() < 0.8:
                self.load(self.random.choice(missing[:1] * 2 + missing[:3]))
            elif self.standing:
                self.undo()
        if self.standing:
            self.terminal.run("verify")


def tell(random):
    form, fills = random.choice(["envelope", "envelope", "rows"]), random.random() < 0.7
    return form + " with fills" * fills, lambda terminal: Stream(terminal, random, form, fills).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
