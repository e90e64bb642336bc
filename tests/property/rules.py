"""A table's settings, and what they make of one input before any history is involved."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

Row = dict[str, Any]
Key = tuple[Any, ...]

# The columns that steer a load, in the tables that have them.
ROW_TIME, BATCH, MARKER, SEQUENCE = STEERING = ("changed_at", "batch", "op", "seq")
DELETE_MARKS = ["D", "gone"]
PARSERS = {
    "text": str,
    "integer": int,
    "decimal(8,2)": float,
    "boolean": lambda text: {"true": True, "false": False}[text.lower()],
    "date": lambda text: str(datetime.fromisoformat(text).date()),
    "uuid": lambda text: str(UUID(text)),
}


class Refused(Exception):
    """The input must be refused, for the reason given."""


@dataclass
class Input:
    """One file, and the flags that it is loaded with."""

    at: datetime
    mode: str
    columns: list[str]
    rows: list[Row] = field(default_factory=list)  # cells are text, None or a UTC time
    flags: dict[str, str] = field(default_factory=dict)
    batches: list[datetime] = field(default_factory=list)
    raw_lines: list[str] = field(default_factory=list)  # written after the rows, as they are
    flaw: str = ""  # a reason to refuse it that does not show in `rows`


@dataclass
class Fact:
    """One row that counts."""

    key: Key
    values: Row | None  # None marks a deletion
    time: datetime | None
    sequence: int


@dataclass
class Delivery:
    """An input, or one batch of it, with its bad and duplicate rows settled."""

    at: datetime
    mode: str
    facts: list[Fact]
    spared: set[Key]
    entity: str | None
    source: str | None


@dataclass
class Rules:
    key: list[str] = field(default_factory=lambda: ["id"])
    settings: dict[str, Any] = field(default_factory=dict)  # as in varve.yml
    columns: dict[str, dict[str, str]] = field(default_factory=dict)

    def has(self, setting: str) -> bool:
        return setting in self.settings

    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.get("time_zone", "UTC"))

    def local(self, time: datetime) -> datetime:
        return time.replace(tzinfo=UTC).astimezone(self.zone()).replace(tzinfo=None)

    def on_grain(self, time: datetime) -> datetime:
        if not self.has("grain"):
            return time
        midnight = datetime.combine(self.local(time), datetime.min.time(), self.zone())
        return midnight.astimezone(UTC).replace(tzinfo=None)

    def on_change(self, column: str) -> str:
        default = "version" if column in self.key else self.settings.get("on_change", "version")
        return self.columns.get(column, {}).get("on_change", default)

    def part(self, row: Row, on_change: str) -> Row:
        return {name: value for name, value in row.items() if self.on_change(name) == on_change}

    def key_of(self, row: Row) -> Key:
        return tuple(row[name] for name in self.key)

    def partition_of(self, key: Key) -> Key:
        names = [*self.settings.get("partition", []), self.settings.get("entity_column")]
        return tuple(value for name, value in zip(self.key, key) if name in names)

    def as_csv(self, file: Input) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(file.columns)
        for row in file.rows:
            cells = (row[name] for name in file.columns)
            writer.writerow(self.local(cell) if isinstance(cell, datetime) else cell for cell in cells)
        return text.getvalue() + "".join(f"{line}\n" for line in file.raw_lines)

    def parse(self, row: Row) -> Fact | None:
        """The row's meaning, or None if it is a bad row."""
        is_removal = row.get(MARKER) in DELETE_MARKS  # whose other cells may hold anything
        try:
            values = {
                name: text and PARSERS[self.columns.get(name, {}).get("type", "text")](text)
                for name, text in row.items()
                if name not in STEERING and (name in self.key or not is_removal)
            }
        except (KeyError, ValueError):
            return None
        key = self.key_of(values)
        if all(part is None for part in key):
            return None
        stated = None if is_removal else values
        return Fact(key, stated, row.get(ROW_TIME), int(row.get(SEQUENCE, 0)))

    def choose(self, rivals: list[Fact], is_wiped: bool) -> Fact | None:
        """The one of the rows for one key and time that counts, or None if all are rejected."""
        highest = max(fact.sequence for fact in rivals)
        best = [fact for fact in rivals if fact.sequence == highest]
        policy = self.settings.get("duplicates")
        if policy == "first" or is_wiped or all(fact.values == best[0].values for fact in best):
            return best[0]
        if policy is None:
            raise Refused("two different rows for one key and time")
        return best[-1] if policy == "last" else None

    def settle(self, file: Input, at: datetime, rows: list[Row], is_wiped: bool) -> Delivery:
        spared = set()
        rivals = defaultdict(list)
        for row in rows:
            if fact := self.parse(row):
                rivals[fact.key, fact.time].append(fact)
            elif self.has("bad_rows"):
                spared.add(self.key_of(row))
            else:
                raise Refused("a bad row")
        chosen = {moment: self.choose(facts, is_wiped) for moment, facts in rivals.items()}
        spared |= {key for (key, _), fact in chosen.items() if fact is None}
        if file.mode == "delta" and self.has("time_column"):
            spared = set()  # each event stands for itself
        facts = [fact for fact in chosen.values() if fact and fact.key not in spared]
        return Delivery(at, file.mode, facts, spared, file.flags.get("entity"), file.flags.get("source"))

    def read(self, file: Input) -> list[Delivery]:
        """The input's deliveries in time order."""
        if file.flaw:
            raise Refused(file.flaw)
        batches = defaultdict(list)
        for row in file.rows:
            batches[row.get(BATCH, file.at)].append(row)
        times = sorted(batches) or [file.at]
        return [self.settle(file, at, batches[at], file.mode == "overwrite" and at < times[-1]) for at in times]
