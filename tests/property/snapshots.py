#!/usr/bin/env python3
"""Play random stories with snapshots, and check that each keeps returning its first rows, and tells how it was restated.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import sys
from collections import Counter
from random import Random

from runner import Plot, main
from terminal import Failure, Terminal

ENTITIES = ["north", "south"]
RULES = [
    {"where": "amount > 1"},
    {"where": "note IS NOT NULL"},
    {"map": {"note": "upper(note)"}},
    {"map": {"amount": "amount * 10"}},
    {"from": "SELECT * FROM t WHERE id <> '2'", "where": "amount < 3"},
    {"map": {"amount": "count(*) OVER (PARTITION BY firm, amount)"}},
]


def expect(what: str, got: list[dict], wanted: list[dict]) -> None:
    """As JSON text, so that types and the order of columns count."""
    if sorted(map(json.dumps, got)) != sorted(map(json.dumps, wanted)):
        raise Failure(f"{what}\n   got {got}\nwanted {wanted}")


def bag(rows: list[dict]) -> Counter:
    return Counter(map(json.dumps, rows))


class Story:
    def __init__(self, terminal: Terminal, random: Random) -> None:
        self.terminal, self.random = terminal, random
        self.columns = ["id", "amount", "note"]
        self.settings = {"amount": {"type": "integer"}, "note": {"on_change": "overwrite"}}
        self.contracts: list[dict] = []
        self.standing: list[int] = []
        self.snapshots: list[tuple[dict, list[dict]]] = []

    def write_model(self) -> None:
        table = {"key": ["id"], "entity_column": "firm", "max_deletes": "100%"}
        model = {"tables": {"t": table | {"columns": self.settings}}}
        model |= {"contracts": self.contracts} if self.contracts else {}
        self.terminal.write("varve.yml", json.dumps(model))

    def apply(self) -> None:
        self.write_model()
        self.terminal.run("apply")

    def day(self) -> str:
        return f"2024-01-0{self.random.randint(1, 6)}"

    def deliver(self, *flags: str) -> None:
        lines = [",".join(self.columns)]
        for key in self.random.sample("1234", self.random.randint(2, 4)):
            others = [self.random.choice(["a", "b", ""]) for _ in self.columns[2:]]
            lines.append(",".join([key, self.random.choice("123"), *others]))
        self.terminal.write("t.csv", "\n".join(lines) + "\n")
        load = self.terminal.ask("load", "t", "t.csv", *flags)[-1]["load"]
        if load not in self.standing:
            self.standing.append(load)

    def load(self) -> None:
        """On any day, so that many are late."""
        mode = self.random.choice(["full", "delta"])
        self.deliver("--at", self.day(), "--entity", self.random.choice(ENTITIES), "--mode", mode)

    def take_standing(self) -> str:
        return str(self.standing.pop(self.random.randrange(len(self.standing))))

    def correct(self) -> None:
        self.deliver("--replaces", self.take_standing())

    def undo(self) -> None:
        self.terminal.run("undo", "t", self.take_standing())
        if not self.standing:
            self.load()

    def add_column(self) -> None:
        name = f"extra{len(self.columns)}"
        self.columns.append(name)
        if self.random.random() < 0.5:
            self.settings[name] = {"type": "text"}
            self.apply()
        self.load()

    def change_tracking(self) -> None:
        column = self.settings[self.random.choice(["amount", "note"])]
        column["on_change"] = self.random.choice(["version", "ignore", "overwrite"])
        self.apply()

    def add_contract(self) -> None:
        table = {"columns": ["firm", *self.columns]} | self.random.choice(RULES)
        self.contracts.append({"version": len(self.contracts) + 1, "tables": {"t": table}})
        self.apply()

    def snapshot(self) -> None:
        """Its first rows come from a plain `show`, which knows nothing of snapshots."""
        day, entity = self.day(), self.random.choice([None, None, *ENTITIES])
        versions = []
        if self.contracts:
            structure = self.random.randint(1, len(self.contracts))
            rules = self.random.randint(structure, len(self.contracts))
            versions = ["--contract", str(structure), "--rules", str(rules)]
        rows = self.terminal.ask("show", "t", "--at", f"{day} 12:00", *versions)
        limit = ["--entity", entity] if entity else []
        [entry] = self.terminal.ask("snapshot", "create", "--date", day, *versions, *limit)
        self.snapshots.append((entry, [row for row in rows if entity in (None, row["firm"])]))

    def rows_of(self, entry: dict, names: list[str]) -> list[dict]:
        """The snapshot's report by a plain `show`."""
        versions = ["--contract", str(entry["exposure_contract"]), "--rules", str(entry["rules"])]
        rows = self.terminal.ask("show", "t", "--at", entry["functional_time"],
                                 *versions * bool(entry["exposure_contract"]))
        return [{name: row.get(name) for name in names} for row in rows if entry["entity"] in (None, row["firm"])]

    def check_restated(self, entry: dict, reported: list[dict]) -> None:
        """Its differences lead from the one form to the other, and so do the counts of its causes."""
        snapshot = ["--snapshot", str(entry["snapshot_id"])]
        restated = self.terminal.ask("show", "t", *snapshot, "--restated")
        names = list((reported + restated + [{}])[0])
        expect("the restated form", restated, self.rows_of(entry, names) if names else [])
        changes = self.terminal.ask("changes", "t", *snapshot)
        for kinds, got, wanted in ((("added", "changed"), restated, reported), (("removed",), reported, restated)):
            keys = {(row["firm"], row["id"]) for row in wanted}
            only = [json.loads(text) for text in (bag(got) - bag(wanted)).elements()]
            expect(f"the rows {kinds}", [{name: row[name] for name in names} for row in changes if row["_change"] in kinds],
                   [row for row in only if "added" in kinds or (row["firm"], row["id"]) not in keys])
        causes = self.terminal.ask("changes", "t", *snapshot, "--by-load")
        if sum(each["added"] - each["removed"] for each in causes) != len(restated) - len(reported) or (changes and not causes):
            raise Failure(f"the loads {causes} do not explain {changes}")

    def check(self) -> None:
        for entry, rows in self.snapshots:
            number, version = entry["snapshot_id"], entry["exposure_contract"]
            shown = self.terminal.ask("show", "t", "--snapshot", str(number))
            expect(f"snapshot {number}", shown, rows)
            self.check_restated(entry, rows)
            if version:
                query = f"SELECT * FROM pub_v{version}.t_snapshots WHERE snapshot_id = {number}"
                wanted = [{"snapshot_id": number} | row for row in rows]
                expect(f"snapshot {number} in its view", self.terminal.ask("query", query), wanted)
        self.terminal.run("snapshot", "verify")

    def play(self) -> None:
        self.write_model()
        for entity in ENTITIES:
            self.deliver("--at", "2024-01-01", "--entity", entity)
        if self.random.random() < 0.5:
            self.add_contract()
        events = [self.load, self.load, self.correct, self.undo, self.add_column,
                  self.change_tracking, self.add_contract]
        for _ in range(3):
            self.snapshot()
            for event in self.random.sample(events, 4):
                event()
            self.check()


def tell(random: Random) -> Plot:
    return "snapshots", lambda terminal: Story(terminal, random).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=2))
