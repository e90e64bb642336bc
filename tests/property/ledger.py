"""Every load of one table, kept whole, and the rules on which loads and undos are allowed."""

from dataclasses import dataclass
from datetime import datetime

from rules import STEERING, Delivery, Input, Key, Refused, Row, Rules
from timeline import Table, Timeline


@dataclass(eq=False)
class Load:
    file: Input
    deliveries: list[Delivery]
    number: int = 0
    # Whether untracked columns were exact before it, and so will be again if it is undone.
    was_exact: bool = True


@dataclass
class Difference:
    change: str
    row: Row
    columns: list[str]


class Ledger:
    def __init__(self, rules: Rules, keys: list[Key]) -> None:
        self.rules, self.keys = rules, keys
        self.columns: list[str] = []
        self.standing: list[Load] = []  # in order of arrival
        self.is_exact = True  # whether the values of untracked columns are promised

    def timeline(self, loads: list[Load] | None = None) -> Timeline:
        timeline = Timeline(self.rules, self.keys, self.columns)
        for load in self.standing if loads is None else loads:
            for delivery in load.deliveries:
                timeline.add(delivery, load.number)
        return timeline

    def compare(self, old: Table, new: Table) -> list[Difference]:
        found = [Difference("removed", row, []) for key, row in old.items() if key not in new]
        for key, row in new.items():
            if key not in old:
                found.append(Difference("added", row, []))
            elif columns := [c for c in self.rules.part(row, "version") if row[c] != old[key][c]]:
                found.append(Difference("changed", row, columns))
        return found

    def stated_times(self, load: Load) -> set[datetime]:
        return {self.rules.on_grain(delivery.at) for delivery in load.deliveries}

    def repeated_by(self, file: Input) -> Load | None:
        """The standing load of which this input is only a repeat, if any."""

        def essence(each: Input) -> tuple:
            at = None if self.rules.has("batch_column") else each.at
            flags = each.flags.get("entity"), each.flags.get("source"), each.flaw
            return self.rules.as_csv(each), at, each.mode, flags

        later: set[datetime] = set()
        for load in reversed(self.standing):
            if essence(load.file) == essence(file):
                return None if later & self.stated_times(load) else load
            later |= self.stated_times(load)
        return None

    def check_undo(self, load: Load) -> None:
        if load not in self.standing:
            raise Refused("the load does not stand")
        later = self.standing[self.standing.index(load) + 1 :]
        if load.file.mode == "overwrite":
            raise Refused("an overwrite cannot be undone")
        if later and self.rules.has("time_column"):
            raise Refused("not the latest load of a table with row times")
        if any(each.file.mode == "reload" for each in later):
            raise Refused("a reload came later")

    def admit(self, file: Input, replaced: Load | None, erased=()) -> Load:
        """Tries the input's deliveries one by one. Raises Refused, and changes nothing."""
        if replaced:
            self.check_undo(replaced)
        load = Load(file, self.rules.read(file))
        timeline = self.timeline([each for each in self.standing if each is not replaced])
        limit = file.flags["max-deletes"]
        # Each overwrite wipes the one before it, so only the last batch is judged.
        for delivery in load.deliveries[-1:] if file.mode == "overwrite" else load.deliveries:
            timeline.check_order(delivery, erased)
            time = self.rules.on_grain(delivery.at)
            before = timeline.table_at(time)
            alive = before.keys()
            timeline.add(delivery, 0)
            if limit.isdigit() and len(alive - timeline.table_at(time).keys()) > int(limit):
                raise Refused("more removals than allowed")
            changes = [each.change for each in self.compare(before, timeline.table_at(time))]
            for flag, change in ("max-changes", "changed"), ("max-adds", "added"):
                if flag in file.flags and changes.count(change) > int(file.flags[flag]):
                    raise Refused(f"more keys {change} than allowed")
        return load

    def add(self, load: Load) -> None:
        earlier = self.timeline().times()
        if load.file.mode == "overwrite":
            self.standing, self.is_exact, earlier = [], True, []
        names = [*self.columns, *self.rules.key, *load.file.columns]
        self.columns = [name for name in dict.fromkeys(names) if name not in STEERING]
        load.was_exact = self.is_exact
        self.standing.append(load)
        own = [each.time for each in self.timeline().statements if each.load == load.number]
        if own and earlier and min(own) <= earlier[-1]:
            self.is_exact = False

    def undo(self, load: Load) -> None:
        position = self.standing.index(load)
        for later in self.standing[position + 1 :]:
            later.was_exact = False
        self.is_exact = load.was_exact and load is self.standing[-1]
        del self.standing[position]
        self.columns = [name for name in self.columns if self.keeps(name)]

    def keeps(self, column: str) -> bool:
        """A column leaves with the last load that had it, unless an untracked value of it may stay."""
        may_linger = not self.is_exact and self.rules.on_change(column) != "version"
        return may_linger or column in self.rules.key or any(column in each.file.columns for each in self.standing)
