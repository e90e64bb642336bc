#!/usr/bin/env python3
"""Play random events in a drop folder, and compare each sync with a model of the folder.

Prints TAP. A failure comes with a shell script that replays it.
"""

import json
import os
import sys
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

from checks import only, same, that
from drops_folder import File, Folder, Outcome, Slot
from rules import Rules
from runner import Plot, main
from terminal import Terminal
from timeline import Timeline

ROUNDS = 5
START = datetime(2024, 1, 1)
KEYS_OF_PART = ["ab", "cd", "ef"]
KEYS = "".join(KEYS_OF_PART)


class Drop:
    def __init__(self, terminal: Terminal, random: Random, dating: str, mode: str) -> None:
        self.terminal, self.random, self.dating, self.mode = terminal, random, dating, mode
        self.folder = Folder(mode)
        self.serials = count(1)
        self.erased: set[str] = set()
        self.has_table = False

    def play(self) -> None:
        table = {"key": ["id"], "mode": self.mode, "max_deletes": "100%",
                 "source": {"files": "*.csv", "at": self.dating}}
        self.terminal.write("varve.yml", json.dumps({"tables": {"t": table}}))
        events = [self.arrive, self.arrive, self.arrive_late, self.add_part, self.change, self.change,
                  self.touch, self.touch, self.remove, self.undo, self.erase]
        self.arrive()
        for _ in range(ROUNDS):
            for event in self.random.choices(events, k=4):
                event()
            self.sync(*self.dismissal())
        self.check_sync(Outcome())
        self.terminal.run("verify")

    def new_slot(self, time: datetime | None = None) -> Slot:
        last = max((slot.time for slot in self.folder.slots), default=START)
        self.folder.slots.append(Slot(time or last + timedelta(days=3)))
        return self.folder.slots[-1]

    def some_slot(self) -> Slot | None:
        """One that has files, and more often a recent one."""
        slots = [slot for slot in self.folder.in_order() if slot.files]
        return self.random.choice(slots + slots[-2:]) if slots else None

    def stamp(self, slot: Slot, file: File) -> None:
        time = START + timedelta(minutes=next(self.serials)) if self.dating == "name" else slot.time
        os.utime(self.terminal.folder / file.name, (time.replace(tzinfo=UTC).timestamp(),) * 2)
        self.terminal.script.append(f"touch -d '{time} UTC' {file.name}")
        slot.files[file.name], file.is_fresh = file, True

    def write(self, slot: Slot, name: str) -> None:
        keys = KEYS_OF_PART[int(name.removesuffix(".csv")[-1]) - 1]
        rows = [{"id": key, "v": self.random.choice("xy")}
                for key in self.random.sample(keys, self.random.randint(1, len(keys)))]
        file = File(name, rows, is_broken=self.random.random() < 0.25)
        lines = ["id,v", *(f"{row['id']},{row['v']}" for row in rows), *["z,1,2"] * file.is_broken]
        # The blank lines give each file bytes and a size of its own.
        self.terminal.write(name, "\n".join(lines) + "\n" * 16 * next(self.serials))
        self.stamp(slot, file)

    def write_part(self, slot: Slot) -> None:
        self.write(slot, f"t_{slot.time.date()}_00{len(slot.files) + 1}.csv")

    def slot_for_resending(self, slot: Slot, name: str) -> Slot:
        if self.dating == "name":
            return slot
        del slot.files[name]
        return self.new_slot()

    def arrive(self) -> None:
        self.write_part(self.new_slot())

    def arrive_late(self) -> None:
        time = self.random.choice(self.folder.slots).time - timedelta(days=1)
        if self.dating != "now" and all(slot.time != time for slot in self.folder.slots):
            self.write_part(self.new_slot(time))

    def add_part(self) -> None:
        slot = self.some_slot()
        has_parts = self.dating == "name" and not self.folder.keeps_order
        if has_parts and slot and not slot.is_closed and len(slot.files) < len(KEYS_OF_PART):
            self.write_part(slot)

    def change(self) -> None:
        if slot := self.some_slot():
            name = self.random.choice(list(slot.files))
            keeps_mtime = self.dating == "mtime" and self.random.random() < 0.5
            self.write(slot if keeps_mtime else self.slot_for_resending(slot, name), name)

    def touch(self) -> None:
        if slot := self.some_slot():
            file = self.random.choice(list(slot.files.values()))
            self.stamp(self.slot_for_resending(slot, file.name), file)

    def remove(self) -> None:
        if slot := self.some_slot():
            for name in slot.files:
                (self.terminal.folder / name).unlink()
                self.terminal.script.append(f"rm {name}")
            slot.files = {}

    def undo(self) -> None:
        standing = self.folder.standing()[-1 if self.folder.keeps_order else 0:]
        if slots := [slot for slot in standing if len(slot.files) == 1]:
            slot = self.random.choice(slots)
            self.terminal.run("undo", "t", str(slot.load))
            slot.load, slot.is_closed = 0, True

    def erase(self) -> None:
        keys = sorted({row["id"] for slot in self.folder.standing() for row in slot.rows} - self.erased)
        if keys and not self.erased:
            self.erased.add(key := self.random.choice(keys))
            self.terminal.run("erase", "t", key, "--yes")

    def dismissal(self) -> list[str]:
        """Flags that give up a file which is alone in its slot, and as it was refused."""
        alone = [(slot, file) for slot in self.folder.slots for file in slot.files.values()
                 if len(slot.files) == 1 and file.name in self.folder.refused and not file.is_fresh]
        if not alone or self.random.random() < 0.5:
            return []
        slot, file = self.random.choice(alone)
        slot.is_closed = file.is_dismissed = True
        self.folder.refused.remove(file.name)
        return ["--dismiss", file.name]

    def sync(self, *flags: str) -> None:
        outcome = self.folder.sync()
        if self.random.random() < 0.2:
            before = self.terminal.warehouse_contents()
            self.check_sync(outcome, *flags, "--dry-run")
            that(self.terminal.warehouse_contents() == before, "a dry run writes nothing")
        self.check_sync(outcome, *flags)
        if self.random.random() < 0.4:
            self.check_sync(Outcome())
        self.has_table |= bool(outcome.loaded)
        if self.has_table:
            self.check_history()
        self.check_status()

    def check_sync(self, outcome: Outcome, *flags: str) -> None:
        done = self.terminal.attempt("sync", *flags, "--format", "jsonl")
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        found = done.returncode, done.stderr.count("sync tries again"), [row["source"] for row in reports]
        sources = [", ".join(sorted(slot.files)) for slot in outcome.loaded]
        expected = 3 if outcome.told else 0, outcome.told, sources
        that(found == expected, f"status, refusals and loads are {expected}, not {found}\n{done.stderr}")
        for slot, report in zip(outcome.loaded, reports, strict=True):
            slot.load = report["load"]
            slot.at = datetime.fromisoformat(report["at"]) if self.dating == "now" else slot.time

    def check_history(self) -> None:
        timeline = Timeline(Rules(), [(key,) for key in KEYS], ["id", "v"])
        for slot in self.folder.standing():
            timeline.add(slot.delivery(self.mode), slot.load)
        expected = [version.row | {"_valid_from": version.start, "_valid_to": version.end}
                    for version in timeline.versions() if version.row["id"] not in self.erased]
        rows = only(["id", "v", "_valid_from", "_valid_to"], self.terminal.ask("history", "t"))
        same("the history", rows, [{name: spelled(cell) for name, cell in row.items()} for row in expected])

    def check_status(self) -> None:
        refused, standing = self.folder.refused, self.folder.standing()
        rows = json.loads(self.terminal.run("status", "--format", "json", status=1 if refused else 0))
        expected = {"state": "refused" if refused else "ok",
                    "last_at": spelled(standing[-1].at) if standing else None}
        same("the status", only(expected, rows), [expected])


def spelled(cell: datetime | str | None) -> str | None:
    if not isinstance(cell, datetime):
        return cell
    return str(cell).rstrip("0") if cell.microsecond else str(cell)


def tell(random: Random) -> Plot:
    dating = random.choice(["name", "name", "mtime", "now"])
    mode = random.choice(["full", "full", "delta", "delta", "reload"])
    return f"at: {dating}, mode: {mode}", lambda terminal: Drop(terminal, random, dating, mode).play()


if __name__ == "__main__":
    sys.exit(main(__doc__, tell, cases=3))
