"""The same source, saved as JSON, JSON Lines, Parquet or gzip."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from sieve_extracts import Row, Source

DUCK = Path(__file__).resolve().parents[2] / "bench" / "duck.py"


class JsonSource(Source):
    """Its members come in any order, nulls may be left out, and a number may be a string."""

    def __init__(self, random, has_amounts):
        super().__init__(random, has_amounts)
        self.ending = random.choice(["jsonl", "jsonl", "json"])
        self.omits_nulls = self.chance(0.5)

    def change_habits(self):
        super().change_habits()
        if self.chance(0.05):
            self.omits_nulls = not self.omits_nulls

    def member(self, row: Row, column: str):
        text = row.get(column, "")
        if column in ("amount", "rank") and text in ("1", "2", "7", "1.5", "2.125"):
            return json.loads(text)
        return {"red": {"a": [1, 2.0]}, "blue": 12, " red": "12", "blå": "", "": None}.get(text, text)

    def record(self, row: Row) -> str:
        members = {column: self.member(row, column) for column in self.columns}
        kept = [pair for pair in members.items() if pair[1] is not None or not self.omits_nulls]
        return json.dumps(dict(kept[::-1] if row["rank"] == "3" else kept), ensure_ascii=self.quotes_all)

    def spoiled(self, row: Row) -> str:
        ways = [self.record(row), self.record(row | {"name": "rival", "rank": "2"}), self.record(row | {"seen": "\0"}),
                self.record(row | {"rank": "high"}), self.record(row | {"id": ""}),
                self.record(row)[:-1] + ', "seen": 1, "seen": 2}', self.record(row | {"id": "98"}).replace(", ", ",\n"),
                self.record(row | {"id": "99"})[:-1] + ', "late": true}']
        return self.record(row)[:-2] if self.chance(0.08) else self.random.choice(ways)

    def extract(self, rows: list[Row]) -> bytes:
        records = self.records(rows)
        line_end = self.line_end.replace("\r", "\r\n").replace("\n\n", "\n")
        text = line_end.join(records) if self.ending == "jsonl" else "[" + ("," + line_end).join(records) + "]"
        return (text + ("" if self.chance(0.15) else line_end)).encode()


class ParquetSource(JsonSource):
    """The DuckDB that `program` is linked to writes its files."""

    def __init__(self, random, has_amounts, program):
        super().__init__(random, has_amounts)
        self.ending = "parquet"
        self.library = re.search(r"=> (.*libduckdb\S*)", subprocess.check_output(["ldd", program], text=True))[1]

    def record(self, row: Row) -> str:
        texts = {column: row.get(column, "") for column in self.columns}
        return json.dumps({column: {"": None, "blå": ""}.get(text, text) for column, text in texts.items()})

    def spoiled(self, row: Row) -> str:
        return self.record(row | self.random.choice(
            [{}, {"name": "rival", "rank": "2"}, {"seen": "\0"}, {"rank": "high"}, {"id": ""}]))

    def extract(self, rows: list[Row]) -> bytes:
        types = dict.fromkeys(self.columns, "VARCHAR") | {"id": "BIGINT" if self.quotes_all else "VARCHAR"}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "rows").write_text("".join(record + "\n" for record in self.records(rows)))
            sql = f"COPY (FROM read_json('rows', format = 'newline_delimited', columns = {types})) TO 'rows.parquet'"
            subprocess.run([sys.executable, "-S", DUCK, self.library, ":memory:", sql], cwd=folder, check=True,
                           stdout=subprocess.DEVNULL)
            return Path(folder, "rows.parquet").read_bytes()


class GzipSource(Source):
    ending = "csv.gz"

    def extract(self, rows: list[Row]) -> bytes:
        text = super().extract(rows)
        middle = self.random.randint(0, len(text))
        return gzip.compress(text[:middle], mtime=0) + gzip.compress(text[middle:], mtime=0)
