"""A drop folder in memory, and what a sync should make of it."""

from dataclasses import dataclass, field
from datetime import datetime

from rules import Delivery, Fact, Row


@dataclass(eq=False)
class File:
    """One content under one name. A changed file is another File."""

    name: str
    rows: list[Row]
    is_broken: bool
    is_fresh: bool = True  # no sync has tried it with this mtime
    is_dismissed: bool = False
    loaded_in: "Slot | None" = None


@dataclass(eq=False)
class Slot:
    """One time in the folder: that in its files' names, or their mtime."""

    time: datetime
    files: dict[str, File] = field(default_factory=dict)
    load: int = 0  # the one that stands
    at: datetime = datetime.min  # of that load
    rows: list[Row] = field(default_factory=list)  # of that load
    is_closed: bool = False  # it gets no further part

    def delivery(self, mode: str) -> Delivery:
        facts = [Fact((row["id"],), row, None, 0) for row in self.rows]
        return Delivery(self.at, mode, facts, set(), None, None)


@dataclass
class Outcome:
    loaded: list[Slot] = field(default_factory=list)
    told: int = 0  # refusals


class Folder:
    def __init__(self, mode: str) -> None:
        self.keeps_order = mode == "reload"
        self.slots: list[Slot] = []
        self.refused: set[str] = set()  # the names whose trouble is open

    def in_order(self) -> list[Slot]:
        return sorted(self.slots, key=lambda slot: slot.time)

    def standing(self) -> list[Slot]:
        return [slot for slot in self.in_order() if slot.load]

    def news_in(self, slot: Slot) -> list[File]:
        """Of the files that were loaded before, only the newest comes again."""
        newest = [each for each in self.standing()[-1:] if each is not slot]
        return [
            file for file in slot.files.values()
            if not file.is_dismissed and (file.loaded_in is None or (file.is_fresh and file.loaded_in in newest))
        ]

    def take(self, slot: Slot, is_late: bool, outcome: Outcome) -> None:
        news = self.news_in(slot)
        # Touching any part has a refused delivery tried again.
        if not news or not any(file.is_fresh for file in slot.files.values()):
            return
        if any(file.is_broken for file in news) or (is_late and self.keeps_order):
            self.refused |= {file.name for file in news}
            outcome.told += 1
            return
        slot.load = -1  # until varve has numbered it
        slot.rows = [row for file in slot.files.values() for row in file.rows]
        self.refused -= slot.files.keys()
        for file in slot.files.values():
            file.loaded_in = slot
        outcome.loaded.append(slot)

    def sync(self) -> Outcome:
        outcome = Outcome()
        for slot in self.in_order():
            is_late = any(other.time > slot.time for other in self.standing())
            self.take(slot, is_late, outcome)
            for file in slot.files.values():
                file.is_fresh = False
            if self.keeps_order and not is_late and self.refused & slot.files.keys():
                break
        return outcome
