#!/usr/bin/env python3
"""Do the same to two warehouses, one with the sieve and one with --no-cache, and compare everything.

Prints TAP. A failure comes with a shell script that replays the sieved side.
"""

import json
import re
import sys
from datetime import date, timedelta
from random import Random

from runner import Plot, main
from sieve_extracts import Source
from sieve_layouts import LaidOutSource
from terminal import Failure, Terminal

DAYS = 12
TRACE = re.compile(r"^note: +[\d.]+ ms .*\n", re.MULTILINE)
CLOCK = re.compile(r'"loaded_at": ?"[^"]*"')
STORED = ["versions", "keys", "partitions", "spared", "rejects"]
sieved_loads = 0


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
    return table


class Twins:
    def __init__(self, sieved: Terminal, random: Random, table: dict) -> None:
        self.random, self.table = random, table
        self.source = random.choice([Source, LaidOutSource])(random, "amount" in table["columns"])
        self.sieved, self.plain = sieved, sieved.twin()
        sieved.export(VARVE_SIEVE=str(random.choice([1, 7, 30, 64, 200, 9999])), VARVE_TRACE="1")
        self.old_caches: list[bytes] = []
        self.loads = 0

    def write(self, name: str, content: bytes) -> None:
        for terminal in self.sieved, self.plain:
            terminal.write(name, content)

    def run(self, *words: str, uses_cache: bool = True) -> bool:
        global sieved_loads
        outcomes = []
        for terminal in self.sieved, self.plain:
            has_flag = words[0] == "load" and (terminal is self.plain or not uses_cache)
            done = terminal.attempt(*words, *["--no-cache"] * has_flag)
            sieved_loads += done.returncode == 0 and "sieve/unticked" in done.stderr
            outcomes.append((done.returncode, CLOCK.sub("", done.stdout), TRACE.sub("", done.stderr)))
        if outcomes[0] != outcomes[1] or outcomes[0][0] not in (0, 2, 3):
            raise Failure(f"with the sieve: {outcomes[0]}\nwithout it:     {outcomes[1]}")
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
        parts = {"a.csv": rows[:middle], "b.csv": rows[middle:]} if chance(0.2) else {"a.csv": rows}
        for name, part in parts.items():
            self.write(name, self.source.extract(part))
        for flag in ["--mode", "delta"], ["--dry-run"], ["--short-rows", "bad"], ["--expect-rows", str(len(rows))]:
            flags += flag * chance(0.05)
        at = day - timedelta(days=self.random.randint(1, 5) * chance(0.08))
        is_done = self.run("load", "t", *parts, "--at", str(at), "--format", "json", *flags,
                           uses_cache=not chance(0.04))
        self.loads += is_done and "--dry-run" not in flags

    def play(self) -> None:
        self.save_model()
        for day in range(DAYS):
            self.source.live_a_day()
            self.load(date(2024, 1, 10) + timedelta(days=2 * day))
            self.meddle_with_cache()
            if self.loads and self.source.chance(0.06):
                self.run("undo", "t", "--format", "json")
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
    return json.dumps(table), lambda terminal: Twins(terminal, random, table).play()


if __name__ == "__main__":
    status = main(__doc__, tell, cases=10)
    print(f"# {sieved_loads} loads went through the sieve")
    sys.exit(status or sieved_loads == 0)
