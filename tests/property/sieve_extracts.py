"""A source system whose daily CSV extract is mostly yesterday's, and awkward in every known way."""

from datetime import datetime, timedelta
from random import Random

TEXTS = ["red", "blue", "", "a,b", "a;b", 'say "hi"', "two\nlines", "end\n", "\r\nstart", "blå", " red",
         '5" nail', '"', "x,\n,y\n9,z", "long " * 12]
# Each spelling of the same few numbers. Some prove which separator they use, and some do not.
AMOUNTS = {"point": ["1.5", "1,234", "2.125", "7", ""], "comma": ["1,5", "1.234", "2,125", "7", ""]}
Row = dict[str, str]


class Source:
    ending = "csv"

    def __init__(self, random: Random, has_amounts: bool) -> None:
        self.random = random
        self.columns = ["region", "id", "name", "seen", "state", "when", "rank"] + ["amount"] * has_amounts
        self.separator, self.line_end, self.spelling = ",", "\n", "point"
        self.quotes_all = False
        self.next_id = 0
        self.today = datetime(2024, 1, 8)
        self.gone: list[Row] = []
        self.rows = [self.new_row() for _ in range(random.randint(4, 14))]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def value(self, column: str) -> str:
        if column == "when":  # mostly since the last extract, but also long ago, at an extract's time, or ahead
            return str(self.today + timedelta(hours=self.random.choice([-5, -20, -24, -30, -40, -48, -70, -900, 0, 30])))
        choices = {"amount": AMOUNTS[self.spelling], "state": ["", "", "", "", "ok", "D"],
                   "rank": ["1", "2", "3"], "region": ["n", "s"]}
        return self.random.choice(choices.get(column, TEXTS))

    def new_row(self) -> Row:
        self.next_id += 1
        return {column: self.value(column) for column in self.columns} | {"id": str(self.next_id)}

    def live_a_day(self) -> None:
        random = self.random
        self.today += timedelta(days=2)
        for row in self.rows:
            for column in self.columns:
                if column not in ("region", "id") and self.chance(0.3 if column == "seen" else 0.04):
                    row[column] = self.value(column)
                    if column != "seen" and self.chance(0.7):
                        row["when"] = self.value("when")
        if self.chance(0.4) and len(self.rows) > 2:
            self.gone.append(self.rows.pop(random.randrange(len(self.rows))))
        if self.chance(0.4):
            row = self.gone.pop() if self.gone and self.chance(0.6) else self.new_row()
            self.rows.insert(random.randint(0, len(self.rows)), row)
        if self.chance(0.2):
            random.shuffle(self.rows)
        self.change_habits()

    def change_habits(self) -> None:
        """The same bytes may now mean something else."""
        if self.chance(0.08):
            self.separator = self.random.choice(",;\t")
        if self.chance(0.2):
            self.line_end = self.random.choice(["\n", "\r\n", "\r"])
        if self.chance(0.05):
            self.quotes_all = not self.quotes_all
        if self.chance(0.08):
            self.columns.append(f"extra{len(self.columns)}")
        if "amount" in self.columns and self.chance(0.15):
            old, self.spelling = AMOUNTS[self.spelling], self.random.choice(list(AMOUNTS))
            for row in self.rows + self.gone:
                row["amount"] = AMOUNTS[self.spelling][0] if row["amount"] == old[0] else row["amount"]

    def cell(self, text: str) -> str:
        """A quote in the middle of a cell is left stray."""
        needs_quotes = text.startswith('"') or any(mark in text for mark in (self.separator, "\n", "\r"))
        return '"' + text.replace('"', '""') + '"' if needs_quotes or self.quotes_all else text

    def record(self, row: Row) -> str:
        cells = [self.cell(row.get(column, "")) for column in self.columns]
        if row["rank"] == "3" and cells[-1] == "":
            cells.pop()  # such a row is short every day
        return self.separator.join(cells)

    def spoiled(self, row: Row) -> str:
        ways = [self.record(row), self.record(row | {"name": "rival", "rank": "2"}),
                self.record(row | {"seen": "again"}), self.record(row) + self.separator + "x" + self.separator,
                self.record(row | {"rank": "high"}), self.record(row | {"id": ""}),
                self.record(row | {"seen": "<>"}).replace("<>", '"a"b'), "", self.separator * 2]
        fatal = [self.record(row | {"seen": "<>"}).replace("<>", text) for text in ('"open', "\0", "\udcff")]
        return self.random.choice(fatal if self.chance(0.15) else ways)

    def records(self, rows: list[Row]) -> list[str]:
        records = [self.record(row) for row in rows]
        while rows and self.chance(0.3):
            records.insert(self.random.randint(0, len(records)), self.spoiled(self.random.choice(rows)))
        if rows and self.chance(0.12):
            other = {column: self.value(column) for column in ("when", "name", "state")}
            records.insert(self.random.randint(0, len(records)), self.record(self.random.choice(rows) | other))
        return records

    def extract(self, rows: list[Row]) -> bytes:
        records = self.records(rows)
        header = list(self.columns)
        if self.chance(0.05):
            header[2], header[3] = header[3], header[2]
        text = self.line_end.join([self.separator.join(header), *records])
        return (text + ("" if self.chance(0.15) else self.line_end)).encode(errors="surrogateescape")
