"""The syncs that run.py disturbs. A source's tables land together, and each file lands once."""

import os
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from scene import Scene, Trial, difference, extract

Delivery = dict[str, str]  # from a file's name to its text; that of source.db is SQL

DATABASE = "sources: {db: {odbc: 'Driver=SQLite3;Database=source.db'}}\n"
QUERY = "tables: {a: {key: [id], source: {odbc: 'Driver=SQLite3;Database=source.db', query: 'SELECT * FROM a'}}}\n"
FOLDER = "tables: {a: {key: [id], persist: true, source: {files: 'drop_*.csv', at: %s}}}\n"
TABLES = {"source.db": """
    CREATE TABLE a (id int PRIMARY KEY, v text, n int); INSERT INTO a VALUES (1, 'a', 1), (2, 'b', 2);
    CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a (id)); INSERT INTO b VALUES (1, 1)"""}
# A wider type and a new column in one table, a new row in the other, and a new table.
CHANGES = {"source.db": """
    DROP TABLE a; CREATE TABLE a (id int PRIMARY KEY, v text, n text, more text);
    INSERT INTO a VALUES (1, 'a', '1', NULL), (2, 'c', 'x', 'y'); INSERT INTO b VALUES (2, 2);
    CREATE TABLE c (v text); INSERT INTO c VALUES ('c')"""}
LOST_COLUMN = {"source.db": """
    UPDATE a SET v = 'c'; DROP TABLE b; CREATE TABLE b (id int PRIMARY KEY); INSERT INTO b VALUES (1)"""}
TOPIC = "tables: {a: {key: [id], read: {envelope: debezium}, source: {files: 'drop_*.jsonl', at: name}}}\n"
EVENT = '{"op": "%s", "after": {"id": 1, "v": "%s", "w": "%s"}, "source": {"ts_ms": %d}}\n'
LOADED = "SELECT table_name, file, load_id FROM varve_meta.runs WHERE outcome = 'loaded' ORDER BY entry_id"
CLOCK = re.compile(r"\b(?!2024)\d{4}-\d\d-\d\d[ T][\d:.]+")
JANUARY = 1704067200
DAY = 86400


def drop(day: int, rows: int = 12) -> Delivery:
    return {f"drop_2024-01-0{day}.csv": extract(day, rows).replace(",x", ",0")}


def event(day: int, op: str, w: str = "x") -> Delivery:
    return {f"drop_2024-01-0{day}.jsonl": EVENT % (op, day, w, 1000 * (JANUARY + DAY * day))}


@dataclass
class Story:
    model: str
    news: list[Delivery]  # each lands in a transaction of its own
    synced: Delivery = field(default_factory=dict)
    flags: str = ""
    status: int = 0


SYNCS = {
    "first sync": Story(DATABASE, [TABLES]),
    "sync": Story(DATABASE, [CHANGES], TABLES),
    "sync past a refusal": Story(DATABASE, [LOST_COLUMN], TABLES, "--keep-going", status=3),
    "sync of a query": Story(QUERY, [{"source.db": "UPDATE a SET v = 'c'"}], TABLES),
    "first sync by mtime": Story(FOLDER % "mtime", [drop(1), drop(2)]),
    "first sync by arrival": Story(FOLDER % "now", [drop(1), drop(2)]),
    "sync of events": Story(TOPIC, [event(2, "u", "__debezium_unavailable_value"), event(3, "t")], event(1, "c")),
    "sync that appends": Story((FOLDER % "name").replace("persist: true", "mode: append"), [drop(2)], drop(1)),
    "replacing sync": Story(FOLDER % "name", [drop(1, rows=13), drop(3)], drop(1) | drop(2)),
}


class SyncScene(Scene):
    def __init__(self, folder: Path, story: Story) -> None:
        self.story = story
        super().__init__(folder, rows=0, is_empty=True)

    def build(self) -> None:
        super().build()
        (self.folder / "varve.yml").write_text(self.story.model)
        if self.story.synced:
            self.deliver(self.story.synced)
            self.succeed("sync --at 2024-01-01")

    def deliver(self, delivery: Delivery) -> None:
        for name, text in delivery.items():
            path = self.folder / name
            if path.suffix == ".db":
                with closing(sqlite3.connect(path)) as source:
                    source.executescript(text)
            else:
                path.write_text(text)
                os.utime(path, (JANUARY + DAY * int(path.stem[-2:]),) * 2)

    def state(self) -> object:
        """All that was loaded. A failed sync may have left other rows in varve_meta.runs."""
        log = self.ask("log --format csv")
        tables = sorted({row.split(",")[1] for row in log[1:]})
        return tables and [log, self.ask(LOADED), *(self.ask(f"history {table} --format csv") for table in tables)]

    def ask(self, question: str) -> list[str]:
        return CLOCK.sub("now", self.start(question).communicate()[0]).splitlines()


class SyncTrial(Trial):
    def __init__(self, name: str, folder: Path, _rows: int) -> None:
        self.name, self.story = name, SYNCS[name]
        self.command = f"sync --at 2024-01-02 --wait 600 {self.story.flags}"
        self.scene = SyncScene(folder, self.story)
        self.states = [self.scene.state()]
        for count in range(1, len(self.story.news) + 1):
            self.reset(count)
            started = time.monotonic()
            self.finish()
            self.seconds = time.monotonic() - started
            self.states.append(self.scene.state())
            assert self.states[-1] != self.states[-2], "a delivery changes nothing that is compared"
        self.reset()

    def reset(self, deliveries: int | None = None) -> None:
        self.scene.restore()
        for delivery in self.story.news[:deliveries]:
            self.scene.deliver(delivery)
        self.untouched = self.scene.trace()

    def finish(self) -> None:
        process = self.scene.start(self.command)
        errors = process.communicate()[1]
        assert process.returncode == self.story.status, f"the sync ended with {process.returncode}: {errors}"

    def judge(self, status: int, errors: str) -> None:
        has_ended_well = status == self.story.status
        assert has_ended_well or status == -9 or (status == 1 and "error:" in errors), f"status {status}: {errors}"
        if not has_ended_well and self.scene.trace() == self.untouched:
            return
        state = self.scene.state()
        if not has_ended_well:
            assert state in self.states, f"a part has landed: {errors}{difference(self.states[-1], state)}"
            self.finish()
            state = self.scene.state()
        assert state == self.states[-1], f"the job is not done: {errors}{difference(self.states[-1], state)}"
        self.scene.succeed("verify")
        if self.story.status == 0:
            self.scene.succeed("status")
        self.reset()
