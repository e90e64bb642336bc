"""The history that a series of deliveries should give, worked out the slow and obvious way.

Deliveries are replayed in order of arrival into one list of statements. The table at a time is the
last word on each key up to then; versions are read off by comparing it from one time to the next.
"""

from dataclasses import dataclass
from datetime import datetime

from rules import Delivery, Fact, Key, Refused, Row, Rules

Table = dict[Key, Row]


@dataclass
class Statement:
    key: Key
    time: datetime
    values: Row | None
    load: int
    source: str | None
    restarts: bool = False
    sequence: int | None = None  # only where it counts across loads


@dataclass
class Version:
    key: Key
    number: int
    row: Row
    source: str | None
    start: datetime
    end: datetime | None = None


class Timeline:
    def __init__(self, rules: Rules, keys: list[Key], columns: list[str]) -> None:
        self.rules, self.keys, self.columns = rules, keys, columns
        self.deliveries: list[Delivery] = []
        self.statements: list[Statement] = []

    def speaks_for(self, delivery: Delivery, key: Key) -> bool:
        """Whether a full delivery states the key's absence if it lacks the key."""
        if key in delivery.spared:
            return False
        partition = self.rules.partition_of(key)
        if not partition or (delivery.entity and partition == (delivery.entity,)):
            return True
        return any(self.rules.partition_of(fact.key) == partition for fact in delivery.facts)

    def is_outranked(self, fact: Fact) -> bool:
        return any(
            (each.key, each.time) == (fact.key, fact.time) and (each.sequence or 0) > fact.sequence
            for each in self.statements
        )

    def statements_of(self, delivery: Delivery, load: int) -> list[Statement]:
        def state(key: Key, time: datetime, values: Row | None, **more) -> Statement:
            row = values and {name: values.get(name) for name in self.columns}
            return Statement(key, time, row, load, delivery.source, **more)

        now = self.rules.on_grain(delivery.at)
        facts = sorted(delivery.facts, key=lambda fact: fact.time or now)
        if delivery.mode == "delta":
            return [
                state(fact.key, fact.time or now, fact.values, sequence=fact.time and fact.sequence)
                for fact in facts
                if not self.is_outranked(fact)
            ]
        fulls = [each.at for each in self.deliveries if each.mode != "delta" and each.at < now]
        since = max(fulls, default=datetime.min)
        final = {key: None for key in self.keys if self.speaks_for(delivery, key)}
        final |= {fact.key: fact.values for fact in facts}
        return [
            *(state(f.key, f.time, f.values) for f in facts if f.time and since < f.time < now),
            *(state(key, now, row, restarts=delivery.mode == "reload") for key, row in final.items()),
        ]

    def add(self, delivery: Delivery, load: int) -> None:
        if delivery.mode == "overwrite":
            self.deliveries, self.statements = [], []
        self.statements += self.statements_of(delivery, load)
        self.deliveries.append(delivery)

    def check_order(self, delivery: Delivery, erased=()) -> None:
        """Refuses a delivery whose time the timeline cannot take. The rows of erased keys say nothing."""
        if delivery.mode == "overwrite":
            return
        grain = self.rules.on_grain
        has_row_times = self.rules.has("time_column")
        times = [] if has_row_times and delivery.mode == "delta" else [grain(delivery.at)]
        times += [each.time for each in self.statements_of(delivery, 0) if each.key not in erased]
        for past in self.deliveries:
            if past.mode in ("reload", "overwrite") and any(time < grain(past.at) for time in times):
                raise Refused(f"a statement before the {past.mode}")
            if past.at > delivery.at and has_row_times and delivery.mode != "delta":
                raise Refused("a late full delivery with row times")
            if past.at > delivery.at and grain(past.at) == grain(delivery.at):
                raise Refused("earlier than a delivery for the same day")

    def times(self) -> list[datetime]:
        own = {self.rules.on_grain(each.at) for each in self.deliveries}
        return sorted(own | {each.time for each in self.statements})

    def continues(self, version: Version, said: list[Statement]) -> bool:
        last = said[-1]
        return (
            last.values is not None
            and self.rules.part(last.values, "version") == self.rules.part(version.row, "version")
            and last.source == version.source
            and not any(each.restarts for each in said)
        )

    def versions(self) -> list[Version]:
        versions: list[Version] = []
        running: dict[Key, Version] = {}
        for time in self.times():
            moment = [each for each in self.statements if each.time == time]
            for key in dict.fromkeys(each.key for each in moment):
                said = [each for each in moment if each.key == key]
                row = said[-1].values
                if key in running and self.continues(running[key], said):
                    running[key].row = running[key].row | self.rules.part(row, "overwrite")
                    continue
                if key in running:
                    running.pop(key).end = time
                if row is not None:
                    number = 1 + sum(version.key == key for version in versions)
                    running[key] = Version(key, number, row, said[-1].source, time)
                    versions.append(running[key])
        return versions

    def table_at(self, time: datetime) -> Table:
        return {
            version.key: version.row
            for version in self.versions()
            if version.start <= time and (version.end is None or time < version.end)
        }
