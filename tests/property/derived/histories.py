#!/usr/bin/env python3
"""Play loads, undos, erasures and repairs under derived tables, and compare those with their queries in SQLite.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import os
import re
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from checks import TICK, same, that
from inputs import KEY_MARKERS, KEYS, SECRET_COLUMNS, TIMES, Loaded
from oracle import DAWN, NEVER, Duplicate, History, plain, within
from outputs import Derived, listed
from queries import CASTS, LONERS, TABLES
from rules import BATCH
from runner import main

IS_ON_TRINO = os.getenv("VARVE_TEST_ENGINE") == "trino"
TURNS = 5 if IS_ON_TRINO else 18
BY_DAY = {"grain": "day", "time_zone": "Europe/Berlin"}
# Every story has the first turns, and each group of the others with the chance given.
USUAL = {"load": 8, "replace": 1.5, "undo": 2, "sync": 5, "snapshot": 0.5}
EXTRAS = {
    "erasures": (0.6, {"erase": 2, "lift": 0.7, "erase_column": 0.5}),
    "prunes": (0.3, {"prune": 2}),
    "repairs": (0.4, {"rebuild": 2, "remodel": 1, "rename": 0.7}),
    "fresh starts": (0.3, {"overwrite": 0.7, "reload": 0.7, "undo_all": 0.7}),
}


class Story:
    def __init__(self, terminal, random, roles, traits):
        self.terminal, self.random, self.traits = terminal, random, traits
        self.loaded = [Loaded(role, random, "row times" in traits and role == "customer", random.random() < 0.8)
                       for role in KEYS]
        self.tables = {table.role: table for table in self.loaded}
        self.derived = [Derived(role, self, BY_DAY if self.is_by_day(role) else {}) for role in roles]
        self.tables |= {table.role: table for table in self.derived}
        self.current = set()  # the derived tables whose inputs have not changed since they were worked out
        self.snapshots = {}  # each one's table and rows
        self.last_load = 0
        self.is_rewritten = False  # whether some table no longer answers as it was known

    def is_by_day(self, role):
        return ("row times" in self.traits and role != "summit") or ("days" in self.traits and self.chance(0.6))

    def chance(self, probability):
        return self.random.random() < probability

    def write_model(self):
        tables = {table.name: table.definition() for table in reversed(self.tables.values())}
        self.terminal.write("varve.yml", json.dumps({"tables": tables}))

    def attempt(self, *words, statuses=(0, 3)):
        """Snapshots that stand in the way are given up."""
        done = self.terminal.attempt(*words, "--format", "json")
        if done.returncode == 3 and "snapshot drop" in done.stderr and self.snapshots:
            self.drop_snapshots()
            return self.attempt(*words, statuses=statuses)
        that(done.returncode in statuses, f"it ends with {statuses}, not {done.returncode}\n{done.stderr}")
        done.rows = json.loads(done.stdout or "[]")
        self.last_load = max([self.last_load, *(row.get("load") or 0 for row in done.rows)])
        return done

    def drop_snapshots(self):
        self.check_snapshots()
        for number in self.snapshots:
            self.terminal.run("snapshot", "drop", number, "--yes")
        self.snapshots = {}

    def upstream(self, table):
        """The derived tables that it needs, and itself, in order."""
        needed = {each for direct in table.inputs if direct in self.derived for each in self.upstream(direct)}
        return [each for each in self.derived if each in needed or each is table]

    def downstream(self, table):
        return [each for each in self.derived if any(table in step.inputs for step in self.upstream(each))]

    def changed(self, table):
        self.current -= set(self.downstream(table))

    # Whether a load or an undo of an input is rightly refused is for the other stories to say.

    def deliver(self, table, mode, replaced=None):
        standing = table.ledger.standing
        newest = max((load.deliveries[-1].at for load in standing), default=TIMES[self.random.randrange(8)])
        later = [time for time in TIMES if time >= newest][:6]
        at = replaced.file.at if replaced else self.random.choice(later if self.chance(0.5) else TIMES)
        file = table.invent(at, mode, may_batch=not replaced)
        self.terminal.write("rows.csv", table.rules.as_csv(file))
        flags = ["--batch-column", BATCH] if file.batches else ["--at", at.isoformat()]
        flags = ["--replaces", str(replaced.number)] if replaced else flags + ["--yes"] * (mode == "overwrite")
        before = self.last_load
        done = self.attempt("load", table.name, "rows.csv", "--mode", mode, *flags)
        if done.returncode == 0 and self.last_load > before:
            if replaced:
                table.ledger.undo(replaced)
            table.add(file, done.rows[-1]["load"])
            self.is_rewritten |= mode == "overwrite"
            self.changed(table)

    def pick_input(self):
        return self.random.choices(self.loaded, [2, 1])[0]

    def load(self, table=None):
        table = table or self.pick_input()
        self.deliver(table, "delta" if table.rules.has("time_column") or self.chance(0.3) else "full")

    def reload(self):
        self.deliver(self.tables["plan"] if "row times" in self.traits else self.pick_input(), "reload")

    def overwrite(self):
        self.deliver(self.tables["plan"] if "row times" in self.traits else self.pick_input(), "overwrite")

    def replace(self):
        table = self.pick_input()
        if loads := [load for load in table.ledger.standing if load.file.mode != "overwrite" and not load.file.batches]:
            load = self.random.choice(loads)
            self.deliver(table, load.file.mode, load)

    def withdraw(self, table, load):
        if self.attempt("undo", table.name, str(load.number)).returncode == 0:
            table.ledger.undo(load)
            self.changed(table)

    def undo(self):
        table = self.pick_input()
        if table.ledger.standing:
            self.withdraw(table, self.random.choice(table.ledger.standing))

    def undo_all(self):
        for table in self.random.sample(self.loaded, self.random.randint(1, 2)):
            for load in table.ledger.standing[::-1]:
                self.withdraw(table, load)

    def awaits_columns(self, table):
        return not all(each.has_columns for step in self.upstream(table) for each in step.inputs)

    def states(self):
        return {row["table"]: row["state"] for row in self.attempt("status", statuses=(0, 1, 3)).rows}

    def sync(self, is_whole=False):
        named = None if is_whole or self.chance(0.7) else self.random.choice(self.derived)
        tables = self.upstream(named) if named else self.derived
        command = ["sync", *([named.name] if named else []), "--keep-going"]
        self.terminal.export(VARVE_BATCHES=self.random.choice(["1", "2", "3", "50", "50"]))
        states, done = self.states(), self.attempt(*command)
        written = {row["table"] for row in done.rows if row["load"]}
        that(written <= {table.name for table in tables}, f"it loads only what it is asked for: {written}")
        refusals = 0
        for table in tables:
            table.exists |= table.name in written
            if table.name not in written and self.awaits_columns(table) and self.states()[table.name] == "behind":
                table.check_unchanged()
                continue
            try:
                table.check()
            except Duplicate as duplicate:
                refusals += 1
                that(str(duplicate) in done.stderr, f"{table.name} is refused for {duplicate}\n{done.stderr}")
                that(states[table.name] != "ok", f"{table.name} is not ok while it cannot be worked out")
                table.check_unchanged()
                continue
            self.current.add(table)
            is_due = any(each.name in written for each in self.upstream(table))
            that(states[table.name] == "refused" or states[table.name] == ("behind" if is_due else "ok"),
                 f"the status of {table.name} foretells the sync: {states}, {written}")
        that(done.returncode == (3 if refusals else 0), f"{refusals} tables are refused\n{done.stderr}")
        self.random.choice(tables).check_show(self.random.choice(TIMES) - self.random.choice([0, 1]) * TICK)
        if not refusals and (is_whole or self.chance(0.4)):
            that(not self.attempt(*command, statuses=[0]).rows, "a second sync does nothing")

    def snapshot(self):
        table, time = self.random.choice(self.derived), self.random.choice(TIMES[12:])
        if table.exists:
            for row in self.attempt("snapshot", "create", "--date", "2024-04-30", "--at", f"{time.isoformat()}Z").rows:
                self.snapshots[str(row["snapshot_id"])] = table, table.history.at(time)

    def check_snapshots(self):
        for number, (table, rows) in self.snapshots.items():
            shown = [plain(row) for row in self.terminal.ask("show", table.name, "--snapshot", number)]
            same(f"{table.name} in snapshot {number}",
                 *([row for row in each if not table.is_dependent(row)] for each in (shown, rows)))

    def check_memory(self):
        for table in self.derived:
            for load in self.random.sample(sorted(table.answers), min(len(table.answers), 2)):
                table.check_answer(load)
        self.check_snapshots()

    def forget_answers(self, tables):
        for table in tables:
            table.answers = {}
        if any(table in tables for table, _ in self.snapshots.values()):
            self.drop_snapshots()

    def erase(self):
        table = self.pick_input()
        if keys := sorted(table.known_keys - table.erased):
            key = self.random.choice(keys)
            table.erased.add(key)
            table.known_keys.remove(key)
            # A withdrawn row stays only if the inputs, as they were known, still give it.
            if self.is_rewritten:
                self.forget_answers(self.downstream(table))
            for reader in self.downstream(table):
                reader.note_erasure(table.role, lambda row: row["id"] == key)
            self.follow_erasure(table, [key], KEY_MARKERS[table.role].format(key))

    def erase_column(self):
        table = self.tables["customer"]
        if table.erased_column:
            self.attempt("erase", table.name, "--column", table.erased_column, "--lift", statuses=[0])
            table.erased_column = None
        elif any("note" in span.row for span in table.history.spans if span.end > (table.pruned_to or DAWN)):
            table.erased_column, self.is_rewritten = SECRET_COLUMNS[table.role], True
            self.forget_answers(self.downstream(table))
            self.follow_erasure(table, ["--column", table.erased_column], "note-")

    def follow_erasure(self, table, words, marker):
        table.forget(table.ledger.standing)
        errors = self.attempt("erase", table.name, *words, "--yes", statuses=[0]).stderr
        for reader in self.downstream(table):
            if f"{reader.name} cannot be worked out" in errors:
                self.check_emptied(reader)
            elif reader in self.current:
                reader.check(keeps_past=False)
            elif reader.exists:
                reader.history.spans = reader.read()
                self.is_rewritten |= not reader.derivations
            warning = re.search(rf"\b{reader.name} keeps .* from before ([^,]+),", errors)
            if reader.exists:
                reader.check_free_of(marker, datetime.fromisoformat(warning[1]) if warning else DAWN)
        self.check_memory()

    def check_emptied(self, table):
        if table in self.current and not self.awaits_columns(table):
            with suppress(Duplicate):
                table.expected()
                that(False, f"{table.name} is emptied only if its result is refused")
        that(not table.read(), f"{table.name} is empty")
        table.history, table.has_lost_past = History(table.history.columns, [], table.history.start), True
        self.current -= {table, *self.downstream(table)}
        for each in (table, *self.downstream(table)):
            each.answers = {}
        self.snapshots = {number: pair for number, pair in self.snapshots.items() if pair[0].answers}

    def lift(self):
        for table in (table for table in self.loaded if table.erased):
            key = self.random.choice(sorted(table.erased))
            self.attempt("erase", table.name, key, "--lift", statuses=[0])
            table.erased.remove(key)

    def prune(self):
        table = self.random.choice([*self.loaded, *(each for each in self.derived if each.exists)])
        time = self.random.choice(TIMES[2:16])
        if time <= (table.pruned_to or DAWN):
            return
        concerned = [each for each in self.derived if each is table or table in each.inputs]
        done = self.attempt("prune", table.name, "--before", f"{time.isoformat()}Z", "--yes")
        if done.returncode == 3:
            that("is behind" in done.stderr and not self.current >= set(concerned), f"it prunes\n{done.stderr}")
            return
        for each in concerned:
            that(self.awaits_columns(each) or each.is_right(time), f"the prune is refused while {each.name} is behind")
        table.pruned_to, self.is_rewritten = time, True
        if table in self.derived:
            spans, table.answers = [span for span in table.history.spans if span.end > time], {}
            table.history.spans = table.read()
            same(f"{table.name} after its prune",
                 *(listed(within(each, time, NEVER), True) for each in (spans, table.history.spans)))

    def rebuild(self):
        table = self.random.choice(self.derived)
        old = table.query  # a model without a `key` leaves the table its key
        new = self.random.choice([query for query in TABLES[table.role] if query.key or not old.key])
        if not table.exists or any(self.awaits_columns(each) for each in self.derived):
            return
        self.drop_snapshots()
        table.query = new
        self.write_model()
        done = self.attempt("rebuild", table.name, "--yes")
        try:
            table.expected()
        except Duplicate as duplicate:
            that(done.returncode == 3 and str(duplicate) in done.stderr, f"refused for {duplicate}\n{done.stderr}")
            table.query = old
            self.write_model()
            table.check_unchanged()
            return
        that(done.returncode == 0, f"it rebuilds\n{done.stderr}")
        self.attempt("log")  # for the loads that follow the rebuild's own
        table.forget_answers()
        table.check(keeps_past=new == old, keeps_ids=new == old)
        self.is_rewritten = True
        self.current.discard(table)
        self.changed(table)

    def remodel(self):
        table, change = self.tables["customer"], self.random.choice(["column", "type", "hash"])
        self.drop_snapshots()
        if change == "column":
            table.values["extra"], table.rules.columns["extra"] = ["x", "y", None], {"type": "text"}
        columns = table.rules.columns | table.changes.get("columns", {})
        table.changes["columns"] = columns | ({"amount": {"type": "decimal(12,3)"}} if change == "type" else {})
        if change == "hash" and not table.erased:
            table.changes["hash"] = "md5"
        self.write_model()
        self.attempt(*(["rebuild", table.name, "--yes"] if change == "hash" else ["apply"]), statuses=[0])
        self.is_rewritten = True
        self.changed(table)

    def rename(self):
        table = self.random.choice([*self.loaded, *(each for each in self.derived if each.exists)])
        old, table.name = table.name, f"new_{table.name}"
        self.write_model()
        self.attempt("rename", old, table.name, statuses=[0])

    def play(self):
        weights = USUAL | {turn: weight for trait, (_, turns) in EXTRAS.items() if trait in self.traits
                           for turn, weight in turns.items()}
        self.write_model()
        for table in self.random.sample(self.loaded, 2):
            while not table.ledger.standing:
                self.load(table)
        if self.chance(0.8):
            self.sync()
        for turn in self.random.choices(list(weights), list(weights.values()), k=TURNS):
            getattr(self, turn)()
        self.sync(is_whole=True)
        self.check_memory()
        self.terminal.run("verify")
        self.terminal.run("snapshot", "verify")


def tell(random):
    roles = random.choice(CASTS)
    roles = roles + random.sample(LONERS, max(1, 3 - len(roles)))
    roles = roles[:2] if IS_ON_TRINO else roles
    chances = {trait: chance for trait, (chance, _) in EXTRAS.items()} | {"row times": 0.2, "days": 0.15}
    traits = [trait for trait, chance in chances.items() if random.random() < chance]
    name = ", ".join(roles) + (f" with {', '.join(traits)}" if traits else "")
    return name, lambda terminal: Story(terminal, random, roles, traits).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=1))
