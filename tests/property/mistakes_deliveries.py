"""Right and wrong deliveries for one table, in each format and spelling that a sender might use."""

import csv
import io
import json
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

FIRST_DAY = date(2024, 1, 10)
# In JSON these are numbers or booleans, and in CSV text that those types would alter or refuse.
TEXTS = {"zip": ["00123", "7", "0150", "n/a"], "size": ["1", "02", "large"], "flag": ["true", "maybe"]}
NATIVE = {"zip": [7, 123, 4.5], "size": [1, 2, True], "flag": [True, False, 3]}
DATES = {"ambiguous": ["03/04/2024", "05/06/2024"], "day first": ["25/12/2024", "03/04/2024"],
         "month first": ["12/25/2024", "03/04/2024"], "plain": ["2024-04-03"]}
AMOUNTS = {"ambiguous": ["1,234", "2.500"], "point": ["1.5", "1,234"], "comma": ["1,5", "1.234"],
           "euro": ["€5"], "dollar": ["$5"], "plain": ["5", "6"]}
ROLES = {"ts": ["--time-column", "ts"], "batch": ["--batch-column", "batch"],
         "seq": ["--sequence", "seq"], "op": ["--delete-marker", "op=D"]}


@dataclass
class Delivery:
    day: date
    rows: list[dict]
    is_json: bool
    flags: list[str] = field(default_factory=list)

    def text(self) -> str:
        if self.is_json:
            return json.dumps(self.rows)
        out = io.StringIO()
        writer = csv.DictWriter(out, list(self.rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        return out.getvalue()


class Sender:
    """Sends much the same columns each time. A wrong delivery may have any."""

    def __init__(self, random: Random, has_region: bool) -> None:
        self.random = random
        self.key = ["region", "id"] if has_region else ["id"]
        self.usual = ["name", *random.sample(["due", "amount", "zip"], random.randint(0, 2))]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def cells(self, column: str, day: date, is_json: bool) -> list:
        if column in TEXTS:
            return [self.random.choice(NATIVE[column])] if is_json else TEXTS[column]
        if column in ("due", "amount"):
            return self.random.choice(list((DATES if column == "due" else AMOUNTS).values()))
        if column == "ts":
            earlier = day - timedelta(days=1)
            return [earlier.strftime(self.random.choice(["%F 10:00", "%F 10:00", "%d/%m/%Y", "%m/%d/%Y"]))]
        return {"batch": [str(day)], "seq": [1, 2] if is_json else ["1", "2"], "op": ["U", "U", "D"],
                "name": ["a", "b"]}[column]

    def rows(self, columns: list[str], day: date, is_json: bool, is_wrong: bool) -> list[dict]:
        ids = [1, 2, 7] if is_json else ["1", "2", "7", "007", "x"][:self.random.choice([3, 3, 5])]
        cells = {column: self.cells(column, day, is_json) for column in columns}
        order = [*self.key, *columns]
        if self.chance(0.3):
            self.random.shuffle(order)
        spelled = {name: name.upper() if is_wrong and self.chance(0.2) else name for name in order}
        rows = []
        for key in self.random.sample(ids, self.random.randint(2, len(ids))):
            row = {"region": "north", "id": key} | {name: self.random.choice(cells[name]) for name in columns}
            rows.append({spelled[name]: row[name] for name in order})
        return rows

    def delivery(self, day: date, is_wrong: bool) -> Delivery:
        others = [name for name in (*TEXTS, "due", "amount") if name not in self.usual]
        extra = [name for name in others if self.chance(0.35 if is_wrong else 0.15)]
        steering = [name for name in ROLES if self.chance(0.3 if is_wrong else 0.2)]
        columns = [name for name in self.usual if not (is_wrong and self.chance(0.2))] + extra + steering
        is_json = self.chance(0.5 if is_wrong else 0.2)
        flags = ["--mode", "delta" if self.chance(0.3) else "full", "--max-deletes", "100%"]
        for name in steering:
            if self.chance(0.6):
                flags += ROLES[name]
            elif self.chance(0.3):
                flags += [ROLES[name][0], "none"]
        if self.chance(0.9 if is_wrong else 0.8):
            flags += ["--missing-columns", "empty"]
        if self.chance(0.7 if is_wrong else 0.5):
            flags += ["--bad-rows", "reject"]
        if is_wrong and self.chance(0.2):
            flags += ["--time-zone", "Asia/Tokyo"]
        return Delivery(day, self.rows(columns, day, is_json, is_wrong), is_json, flags)
