"""Questions put to varve, each compared with the ledger's answer or with an earlier one."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from ledger import Difference, Load
from rules import Key, Refused
from terminal import Failure

if TYPE_CHECKING:
    from story import Story

TICK = timedelta(microseconds=1)
HASH_DIGITS = {"sha256-128": 32, "sha256": 64, "sha512": 128, "md5": 32}


@dataclass
class Memory:
    """What varve has answered so far, and must stand by."""

    reports: dict[int, dict] = field(default_factory=dict)  # the row that each write printed
    undone: set[int] = field(default_factory=set)
    histories: dict[int, list[dict]] = field(default_factory=dict)  # after each write
    key_ids: dict[Key, int] = field(default_factory=dict)

    def latest_history(self) -> list[dict]:
        return self.histories[max(self.histories)] if self.histories else []


def that(condition: bool, rule: str) -> None:
    if not condition:
        raise Failure(f"broken rule: {rule}")


def only(columns: Iterable[str], rows: list[dict]) -> list[dict]:
    return [{name: row[name] for name in columns if name in row} for row in rows]


def same(subject: str, actual: list[dict], expected: list[dict]) -> None:
    """The same rows, in any order."""
    surplus = Counter(json.dumps(row, sort_keys=True, ensure_ascii=False) for row in actual)
    surplus.subtract(json.dumps(row, sort_keys=True, ensure_ascii=False) for row in expected)
    lines = [
        f"  {'varve only: ' if count > 0 else 'ledger only:'} {row}"
        for row, count in sorted(surplus.items())
        if count
    ]
    if lines:
        raise Failure("\n".join([f"{subject} is wrong", *lines]))


def one_to_one(pairs: Iterable[tuple]) -> bool:
    distinct = set(pairs)
    return len(distinct) == len({a for a, _ in distinct}) == len({b for _, b in distinct})


def same_promised(story: Story, subject: str, actual: list[dict], expected: list[dict]) -> None:
    """Like `same`, but without the untracked columns while their values are not promised."""
    ledger = story.ledger
    loose = [name for name in ledger.columns if story.rules.on_change(name) != "version"]
    blank = dict.fromkeys([] if ledger.is_exact else loose)
    same(subject, [row | blank for row in actual], [row | blank for row in expected])


def versions(story: Story, rows: list[dict]) -> None:
    timeline = story.ledger.timeline()
    expected = [
        version.row | {
            "_valid_from": str(version.start),
            "_valid_to": version.end and str(version.end),
            "_is_current": version.end is None,
            "_version": version.number,
        } | ({"_source": version.source} if version.source else {})
        for version in timeline.versions()
    ]
    business = [name for name in (rows[0] if rows else []) if not name.startswith("_")]
    compared = [*business, *(expected[0] if expected else ["_version"])]
    same_promised(story, "the history", only(compared, rows), expected)
    said = {(each.key, str(each.time), each.load) for each in timeline.statements}
    for row in rows:
        origin = story.rules.key_of(row), row["_valid_from"], row["_load"]
        that(origin in said, f"a version's _load stands and spoke of its key at its start: {row}")


def identities(story: Story, rows: list[dict]) -> None:
    rules, memory = story.rules, story.memory
    row_ids = {(rules.key_of(row), row["_valid_from"]): row["_row_id"] for row in memory.latest_history()}
    for row in rows:
        key = rules.key_of(row)
        that(memory.key_ids.setdefault(key, row["_key_id"]) == row["_key_id"], f"{key} keeps its _key_id")
        that(row_ids.setdefault((key, row["_valid_from"]), row["_row_id"]) == row["_row_id"],
             f"{key} from {row['_valid_from']} keeps its _row_id")
        that(len(row["_hash"]) == HASH_DIGITS[rules.settings.get("hash", "sha256-128")], "the hash's size")
    that(one_to_one(memory.key_ids.items()), "no two keys share a _key_id")
    that(one_to_one(row_ids.items()), "no two versions share a _row_id")
    tracked = [rules.part(row, "version") for row in only(story.ledger.columns, rows)]
    hashes = [(row["_key_id"], row["_hash"]) for row in rows]
    that(one_to_one(zip(map(str, tracked), hashes)), "a key's hashes are equal where its values are")


def history(story: Story, report: dict) -> None:
    """Checks the whole history after a write, and remembers it."""
    memory, number = story.memory, report["load"]
    that(number > max(memory.reports, default=0), "load numbers rise")
    rows = story.terminal.ask("history", story.table)
    versions(story, rows)
    identities(story, rows)
    memory.reports[number], memory.histories[number] = report, rows


def newer_values_stay(story: Story, load: Load, before: list[dict]) -> None:
    """A late delivery leaves the `overwrite` columns of the current rows alone."""
    rules, statements = story.rules, story.ledger.timeline().statements
    own = max((each.time for each in statements if each.load == load.number), default=datetime.max)
    newer = {each.key for each in statements if each.time > own}
    names = [name for name in before[0] if name in story.ledger.columns] if before else []
    compared = [*rules.key, *(name for name in names if rules.on_change(name) == "overwrite")]
    old, new = (
        only(compared, [row for row in rows if row["_is_current"] and rules.key_of(row) in newer])
        for rows in (before, story.memory.latest_history())
    )
    same("a newer overwrite value", new, old)


def loaded(story: Story, load: Load, report: dict, before: list[Load], replaced: Load | None) -> None:
    ledger, memory, file = story.ledger, story.memory, load.file
    previous = memory.latest_history()
    if file.mode == "overwrite":
        memory.histories.clear()
    history(story, report)
    if replaced:
        memory.undone.add(replaced.number)
    elif file.mode != "overwrite":
        newer_values_stay(story, load, previous)
    expected = {"at": str(load.deliveries[-1].at), "mode": file.mode, "rows": len(file.rows)}
    if file.mode != "overwrite":
        time = max(ledger.stated_times(load))
        effect = ledger.compare(ledger.timeline(before).table_at(time), ledger.timeline().table_at(time))
        counts = Counter(difference.change for difference in effect)
        expected |= {change: counts[change] for change in ("added", "changed", "removed")}
        counted = sum(len(delivery.facts) for delivery in load.deliveries)
        that(counted + report["duplicates"] + report["rejected"] == len(file.rows),
             f"each row counts, is a duplicate or is rejected: {report}")
    same("the load's report", only(expected, [report]), [expected])
    if file.mode != "overwrite" and story.chance(0.25):
        changes(story, story.random.choice([[], ["--load", str(load.number)]]), effect)


def undone(story: Story, load: Load, report: dict) -> None:
    history(story, report)
    story.memory.undone.add(load.number)


def writes_nothing(story: Story, command: list[str], status: int) -> str:
    before = story.terminal.warehouse_contents()
    output = story.terminal.run(*command, "--format", "json", status=status)
    if story.terminal.warehouse_contents() != before:
        that(bool(before), "a refused first load makes no file")
        same("the history", story.terminal.ask("history", story.table), story.memory.latest_history())
        log(story)
    return output


def refused(story: Story, command: list[str], reason: Refused) -> None:
    story.terminal.script.append(f"# must be refused: {reason}")
    writes_nothing(story, command, status=3)


def repeat(story: Story, command: list[str], original: Load) -> None:
    story.terminal.script.append(f"# repeats load {original.number}")
    printed = json.loads(writes_nothing(story, command, status=0))
    same("a repeated load's report", printed, [story.memory.reports[original.number]])


def log(story: Story) -> None:
    memory = story.memory
    rows = story.terminal.ask("log", story.table)
    # A correction logs an undo that it does not print.
    undoers = {row["undone_by"] for row in rows} - memory.reports.keys()
    listed = [row | {"undone_by": bool(row["undone_by"])} for row in rows if row["load"] not in undoers]
    same("the log", listed, [row | {"undone_by": n in memory.undone} for n, row in memory.reports.items()])


def telling_time(story: Story) -> datetime:
    """A statement's time, or the instant before or after it."""
    return story.past_time() + story.random.choice([-1, 0, 0, 1]) * TICK


def show(story: Story) -> None:
    time = telling_time(story)
    for flags, at in (([], datetime.max), (["--at", story.spell(time)], time)):
        rows = story.terminal.ask("show", story.table, *flags)
        same_promised(story, "show", rows, list(story.ledger.timeline().table_at(at).values()))


def changes(story: Story, flags: list[str], differences: list[Difference]) -> None:
    rows = story.terminal.ask("changes", story.table, *flags)
    for row in rows:
        row["_changed"] = sorted(name.strip() for name in (row["_changed"] or "").split(",") if name)
    expected = [
        each.row | {"_change": each.change, "_changed": sorted(each.columns)} for each in differences
    ]
    same_promised(story, "changes", rows, expected)


def known_at(story: Story) -> None:
    for number, then in story.memory.histories.items():
        now = story.terminal.ask("history", story.table, "--known-at", str(number))
        same(f"the history as known at load {number}", now, then)


def closing(story: Story) -> None:
    show(story)
    timeline = story.ledger.timeline()
    start, end = sorted([telling_time(story), telling_time(story)])
    between = story.ledger.compare(timeline.table_at(start), timeline.table_at(end))
    changes(story, ["--from", story.spell(start), "--to", story.spell(end)], between)
    known_at(story)
    log(story)
    story.terminal.run("verify")
