"""The awkward source of sieve_extracts.py, with its files in a layout that changes now and then."""

from random import Random

from layout_files import Layout
from sieve_extracts import Row, Source


class LaidOutSource(Source):
    def __init__(self, random: Random, has_amounts: bool) -> None:
        super().__init__(random, has_amounts)
        self.layout = Layout(random, may_be_fixed=True)
        self.layout.width = 70

    def read(self) -> dict:
        """Now and then the model is wrong about what the same bytes mean."""
        read = self.layout.read(self.columns)
        if self.chance(0.15):
            read.pop(self.random.choice(["trim", "nulls", "escape"]), None)
        return read

    def cell(self, text: str) -> str:
        return self.layout.cell(text, self.separator, self.quotes_all)

    def record(self, row: Row) -> str:
        if self.layout.is_fixed:
            return self.layout.line([" ".join(row.get(column, "").split()) for column in self.columns], "")
        return super().record(row)

    def extract(self, rows: list[Row]) -> bytes:
        records = [self.record(row) for row in rows]
        while rows and self.chance(0.2):
            records.insert(self.random.randint(0, len(records)), self.spoiled(self.random.choice(rows)))
        lines = self.layout.surround(self.columns, records, len(records) + self.chance(0.05), self.separator)
        text = self.line_end.join(line for line, _ in lines)
        return (text + ("" if self.chance(0.15) else self.line_end)).encode(errors="surrogateescape")
