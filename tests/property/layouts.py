#!/usr/bin/env python3
"""Deliver the same days as clean CSV and in a random layout, and compare the histories.

Each version must also have the line that its file gave it. Prints TAP.
"""

import bz2
import csv
import io
import json
import re
import sys
import zipfile
from random import Random

from layout_files import Layout
from runner import Plot, main
from terminal import Failure, Terminal

COLUMNS = ["id", "name", "city"]
WORDS = ["", "Ann", "Åse Øy", "a,b", "a;b", 'say "hi"', "C:\\dir\\", "id", "-", "Total"]
DAYS = 6


class Days:
    def __init__(self, laid_out: Terminal, random: Random) -> None:
        self.random, self.laid_out, self.clean = random, laid_out, laid_out.twin()
        self.layout = Layout(random, may_be_fixed=True)
        self.words = WORDS + ["two\nlines"] * (not self.layout.is_fixed)
        self.rows = {str(key): self.values() for key in range(8)}
        self.lines: dict[tuple[str, str], int] = {}
        laid_out.export(VARVE_SIEVE=str(random.choice([1, 7, 64, 9999])))

    def values(self) -> list[str]:
        return [self.random.choice(self.words) for _ in COLUMNS[1:]]

    def live_a_day(self) -> None:
        for key in self.random.sample(sorted(self.rows), 2):
            self.rows[key] = self.values()
        del self.rows[self.random.choice(sorted(self.rows))]
        self.rows[str(self.random.randrange(12))] = self.values()

    def text(self, at: str) -> str:
        separator, keys = self.random.choice(",;\t|"), list(self.rows)
        records = [self.layout.line([key, *self.rows[key]], separator) for key in keys]
        number = 1
        lines = self.layout.surround(COLUMNS, records, len(records), separator)
        for line, record in lines:
            if record >= 0:
                self.lines[at, keys[record]] = number
            number += 1 + line.count("\n")
        return "".join(line + self.random.choice(["\n", "\r\n"]) for line, _ in lines)

    def packed(self, text: str) -> bytes:
        content = text.encode(self.random.choice(["utf-8", "utf-8-sig", "utf-16"]))
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            members.writestr("export/rows.txt", content)
        return self.random.choice([content, content, bz2.compress(content), archive.getvalue()])

    def load(self, at: str) -> None:
        clean = io.StringIO()
        csv.writer(clean).writerows([COLUMNS, *([key, *values] for key, values in self.rows.items())])
        self.clean.write("a", clean.getvalue())
        self.laid_out.write("a", self.packed(self.text(at)))
        for side in self.laid_out, self.clean:
            side.run("load", "t", "a", "--at", at, "--max-deletes", "100%")

    def play(self) -> None:
        for side, read in (self.laid_out, self.layout.read(COLUMNS)), (self.clean, {}):
            side.write("varve.yml", json.dumps({"tables": {"t": {"key": ["id"], "read": read}}}))
        days = list(range(1, DAYS + 1))
        days.append(days.pop(self.random.randrange(2, DAYS)))
        for day in days:
            self.live_a_day()
            self.load(f"2024-01-0{day}")
        if self.random.random() < 0.5:
            for side in self.laid_out, self.clean:
                side.run("undo", "t", "2")
        self.compare()

    def compare(self) -> None:
        query = "SELECT id, name, city, _valid_from, _valid_to, _hash, _line FROM his.t ORDER BY id, _valid_from"
        got, wanted = (side.ask("query", query) for side in (self.laid_out, self.clean))
        for version in wanted:
            if version["_line"] is not None:
                version["_line"] = self.lines[re.sub(" .*", "", version["_valid_from"]), version["id"]]
        if got != wanted:
            raise Failure(f"the histories differ:\n{got}\n{wanted}")
        self.laid_out.run("verify")


def tell(random: Random) -> Plot:
    seed = random.random()
    name = json.dumps(Layout(Random(seed), may_be_fixed=True).read(COLUMNS))
    return name, lambda terminal: Days(terminal, Random(seed)).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
