"""Questions put to varve, each compared with the ledger's answer."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from ledger import Difference, compare
from terminal import Failure

if TYPE_CHECKING:
    from story import Story

TICK = timedelta(microseconds=1)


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


def history(story: Story) -> None:
    rows = story.terminal.ask("history", story.table)
    expected = [
        version.row | {
            "_valid_from": str(version.start),
            "_valid_to": version.end and str(version.end),
            "_is_current": version.end is None,
            "_version": version.number,
        }
        for version in story.ledger.versions()
    ]
    business = [name for name in (rows[0] if rows else []) if not name.startswith("_")]
    timeline = ["_valid_from", "_valid_to", "_is_current", "_version"]
    same("the history", only(business + timeline, rows), expected)


def refused(story: Story, command: list[str], reason: str) -> None:
    """The load exits with 3 and leaves the warehouse as it was."""
    story.terminal.script.append(f"# must be refused: {reason}")
    story.terminal.run(*command, status=3)
    if story.reports:
        log(story)
    else:
        that(not any(story.terminal.folder.glob("*.duckdb")), "a refused first load makes no file")


def log(story: Story) -> None:
    same("the log", story.terminal.ask("log", story.table), story.reports)


def telling_time(story: Story) -> datetime:
    """A delivery's time, or the instant before or after it."""
    return story.random.choice(story.ledger.times()) + story.random.choice([-1, 0, 0, 1]) * TICK


def show(story: Story) -> None:
    time = telling_time(story)
    for flags, at in (([], datetime.max), (["--at", time.isoformat()], time)):
        rows = story.terminal.ask("show", story.table, *flags)
        same("show", rows, list(story.ledger.table_at(at).values()))


def changes(story: Story, flags: list[str], differences: list[Difference]) -> None:
    rows = story.terminal.ask("changes", story.table, *flags)
    for row in rows:
        row["_changed"] = sorted(name.strip() for name in (row["_changed"] or "").split(",") if name)
    expected = [
        each.row | {"_change": each.change, "_changed": sorted(each.columns)} for each in differences
    ]
    same("changes", rows, expected)


def closing(story: Story) -> None:
    show(story)
    start, end = sorted([telling_time(story), telling_time(story)])
    between = compare(story.ledger.table_at(start), story.ledger.table_at(end))
    changes(story, ["--from", start.isoformat(), "--to", end.isoformat()], between)
    changes(story, [], story.ledger.effect_of_latest())
    log(story)
    story.terminal.run("verify")
