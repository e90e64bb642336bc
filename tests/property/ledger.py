"""What a table's history should be, worked out the slow and obvious way.

The ledger keeps every delivery whole. The table at a time is the deliveries up to it, replayed in
time order; versions are read off by comparing the table from one time to the next.
"""

from dataclasses import dataclass, field
from datetime import datetime

Row = dict[str, str | None]
Key = tuple[str | None, ...]
Table = dict[Key, Row]


@dataclass
class Delivery:
    at: datetime
    mode: str
    columns: list[str]
    rows: list[Row]
    flags: dict[str, str] = field(default_factory=dict)
    raw_lines: list[str] = field(default_factory=list)  # written after the rows, as they are
    refusal: str = ""  # why it must be refused, if it must
    load: int = 0  # the number that varve gave it


@dataclass
class Version:
    key: Key
    number: int
    row: Row
    start: datetime
    end: datetime | None = None


@dataclass
class Difference:
    change: str
    row: Row
    columns: list[str]


def compare(old: Table, new: Table) -> list[Difference]:
    found = [Difference("removed", row, []) for key, row in old.items() if key not in new]
    for key, row in new.items():
        if key not in old:
            found.append(Difference("added", row, []))
        elif row != old[key]:
            columns = [column for column in row if row[column] != old[key][column]]
            found.append(Difference("changed", row, columns))
    return found


class Ledger:
    def __init__(self, key: list[str]) -> None:
        self.key = key
        self.deliveries: list[Delivery] = []  # in order of arrival

    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.deliveries for name in each.columns))

    def times(self) -> list[datetime]:
        return sorted({each.at for each in self.deliveries})

    def key_of(self, row: Row) -> Key:
        return tuple(row[name] for name in self.key)

    def last_word_at(self, time: datetime) -> Delivery | None:
        return next((each for each in reversed(self.deliveries) if each.at == time), None)

    def table_at(self, time: datetime, known: int | None = None) -> Table:
        """The rows at `time`, from the first `known` deliveries to arrive (default: all)."""
        columns = self.columns()
        table: Table = {}
        # The sort is stable, so of two deliveries for one time the later arrival is applied last.
        for delivery in sorted(self.deliveries[:known], key=lambda each: each.at):
            if delivery.at > time:
                break
            if delivery.mode == "full":
                table = {}
            for row in delivery.rows:
                table[self.key_of(row)] = {name: row.get(name) for name in columns}
        return table

    def effect_of_latest(self) -> list[Difference]:
        time = self.deliveries[-1].at
        return compare(self.table_at(time, known=-1), self.table_at(time))

    def versions(self) -> list[Version]:
        versions: list[Version] = []
        for time in self.times():
            unclaimed = self.table_at(time)
            for version in versions:
                if version.end is None and unclaimed.get(version.key) == version.row:
                    del unclaimed[version.key]
                elif version.end is None:
                    version.end = time
            for key, row in unclaimed.items():
                number = 1 + sum(version.key == key for version in versions)
                versions.append(Version(key, number, row, time))
        return versions
