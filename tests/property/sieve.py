#!/usr/bin/env python3
"""Do the same to two warehouses, one with the sieve and one with --no-cache, and compare everything.

Prints TAP. A failure comes with a shell script that replays the sieved side.
"""

import json
import re
import sys
from collections import Counter
from datetime import date, timedelta
from random import Random

from runner import Plot, main
from sieve_extracts import Source
from sieve_formats import GzipSource, JsonSource, ParquetSource
from sieve_layouts import LaidOutSource
from terminal import Failure, Terminal

DAYS = 12
TRACE = re.compile(r"^note: +[\d.]+ ms .*\n", re.MULTILINE)
CLOCK = re.compile(r'"loaded_at": ?"[^"]*"')
STORED = ["versions", "keys", "partitions", "ranges", "events", "spared", "rejects"]
sieved_loads = Counter()  # by each thing that is special about them


def choose_table(random: Random) -> dict:
    options = {"duplicates": ["first", "last", "reject"], "bad_rows": ["reject"] * 3, "sequence": ["rank"],
               "delete_marker": [{"column": "state", "values": ["D"]}], "max_deletes": ["100%"]}
    table = {name: random.choice(values) for name, values in options.items()
             if random.random() < (0.75 if name in ("duplicates", "bad_rows") else 0.3)}
    if random.random() < 0.8:
        table["short_rows"] = "pad"
    table |= random.choice([{"key": ["id"]}, {"key": ["region", "id"]}, {"key": ["id"], "entity_column": "region"},
                            {"key": ["region", "id"], "partition": ["region"]}])
    table["columns"] = {"seen": {"on_change": random.choice(["ignore", "ignore", "overwrite", "version"])}}
    if random.random() < 0.5:
        table["columns"]["amount"] = {"type": "decimal(12,3)"}
    if random.random() < 0.4:
        table["time_column"] = "when"
    if random.random() < 0.15:
        table["track"] = ["source"]
    return table


class Twins:
    def __init__(self, sieved: Terminal, random: Random, table: dict, kind: type[Source]) -> None:
        self.random, self.table = random, table
        self.source = kind(random, "amount" in table["columns"], *[sieved.program] * (kind is ParquetSource))
        self.sieved, self.plain = sieved, sieved.twin()
        sieved.export(VARVE_SIEVE=str(random.choice([1, 7, 30, 64, 200, 9999])), VARVE_TRACE="1")
        self.old_caches: list[bytes] = []
        self.loads = 0

    def write(self, name: str, content: bytes) -> None:
        for terminal in self.sieved, self.plain:
            terminal.write(name, content)

    def run(self, *words: str, uses_cache: bool = True) -> bool:
        outcomes = []
        for terminal in self.sieved, self.plain:
            has_flag = words[0] == "load" and (terminal is self.plain or not uses_cache)
            done = terminal.attempt(*words, *["--no-cache"] * has_flag)
            if done.returncode == 0 and "sieve/prior" in done.stderr:
                ways = {"row times": "time_column" in self.table, "delta": "delta" in words,
                        "catching up": "sieve/outdated" in done.stderr, self.source.ending: True}
                sieved_loads.update(way for way, applies in ways.items() if applies)
            outcomes.append((done.returncode, CLOCK.sub("", done.stdout), TRACE.sub("", done.stderr)))
        if outcomes[0] != outcomes[1] or outcomes[0][0] not in (0, 2, 3):
            raise Failure(f"with the sieve: {outcomes[0]}\nwithout it:     {outcomes[1]}")
        self.output = done.stdout
        return outcomes[0][0] == 0

    def save_model(self) -> None:
        self.write("varve.yml", json.dumps({"tables": {"t": self.table}}).encode())

    def change_model(self) -> None:
        column = self.random.choice(["seen", "name"])
        self.table["columns"][column] = {"on_change": self.random.choice(["ignore", "overwrite", "version"]),
                                         "retired": self.source.chance(0.3)}
        self.save_model()
        self.run("apply", "--format", "json")

    def meddle_with_cache(self) -> None:
        for path in self.sieved.folder.rglob("*.cache"):
            content = path.read_bytes()
            self.old_caches.append(content)
            if self.source.chance(0.15):
                at = self.random.randrange(len(content))
                flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1:]
                swapped = content[:-24] + content[-12:] + content[-24:-12]
                self.sieved.write(str(path.relative_to(self.sieved.folder)), self.random.choice(
                    [content[:at], flipped, swapped, self.random.choice(self.old_caches), *foreign_caches[-1:]]))

    def load(self, day: date) -> None:
        chance, rows, flags = self.source.chance, self.source.rows, []
        if ("partition" in self.table or "entity_column" in self.table) and chance(0.4):
            region = self.random.choice("ns")
            rows = [row for row in rows if row["region"] == region]
            flags += ["--entity", region] * ("entity_column" in self.table)
        elif chance(0.06):
            rows = rows[:self.random.choice([0, 2])]
        if isinstance(self.source, LaidOutSource):
            self.table["read"] = self.source.read()
            self.save_model()
        middle = len(rows) // 2
        first, second = f"a.{self.source.ending}", f"b.{self.source.ending}"
        parts = {first: rows[:middle], second: rows[middle:]} if chance(0.2) else {first: rows}
        for name, part in parts.items():
            self.write(name, self.source.extract(part))
        for flag in ["--dry-run"], ["--short-rows", "bad"], ["--expect-rows", str(len(rows))]:
            flags += flag * chance(0.05)
        flags += ["--source", self.random.choice("aaaab")] * chance(0.8 if "track" in self.table else 0.05)
        flags += ["--mode", self.random.choice(["delta"] * 6 + ["reload", "overwrite"])] * chance(0.18)
        at = day - timedelta(days=self.random.randint(1, 5) * chance(0.15))
        when = ["--replaces", str(self.last_load)] if self.loads and chance(0.06) else ["--at", str(at)]
        is_done = self.run("load", "t", *parts, *when, "--format", "json", *flags, uses_cache=not chance(0.08))
        if is_done and "--dry-run" not in flags:
            self.loads += 1
            self.last_load = json.loads(self.output)[-1]["load"]

    def play(self) -> None:
        self.save_model()
        for day in range(DAYS):
            self.source.live_a_day()
            for _ in range(1 + self.source.chance(0.2)):
                self.load(date(2024, 1, 10) + timedelta(days=2 * day))
            self.meddle_with_cache()
            while self.loads and self.source.chance(0.15):
                self.run("undo", "t", "--format", "json", *[str(self.last_load - 1)] * self.source.chance(0.2))
            if self.loads and self.source.chance(0.06):
                self.change_model()
        foreign_caches.extend(self.old_caches[-1:])
        if self.loads:
            self.compare_warehouses()

    def compare_warehouses(self) -> None:
        for part in STORED:
            query = f"SELECT * FROM varve_store.t__{part}"
            sides = [sorted(map(json.dumps, side.ask("query", query))) for side in (self.sieved, self.plain)]
            if sides[0] != sides[1]:
                raise Failure(f"the {part} differ in {set(sides[0]) ^ set(sides[1])}")
        self.run("log", "t", "--format", "json")
        self.run("model")
        self.sieved.run("verify")


foreign_caches: list[bytes] = []  # from the stories before


def tell(random: Random) -> Plot:
    table = choose_table(random)
    kind = random.choice([Source, LaidOutSource, LaidOutSource, JsonSource, JsonSource, ParquetSource, GzipSource])
    return f"{kind.__name__} {json.dumps(table)}", lambda terminal: Twins(terminal, random, table, kind).play()


if __name__ == "__main__":
    status = main(__doc__, tell, cases=6)
    print(f"# Loads that went through the sieve: {dict(sieved_loads)}")
    sys.exit(status or not sieved_loads)
