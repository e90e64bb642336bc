"""The repairs, on a warehouse in which each has something to delete, follow and republish."""

import time
from pathlib import Path

from scene import Scene, Trial, difference, without_clock

MODEL = """\
tables:
  p: {key: [%s], persist: true, bad_rows: reject, missing_columns: empty, columns: {n: {type: integer}%s}}
  %s
views:
  tally: {sql: "SELECT count(*) AS versions FROM his.p", persist: true}
"""
CHILD = "%s: {key: [id], styles: {dbt: {}, vault: {persist: true}, yres: {surrogate_keys: true}}, references: {p: [p]}}"
FILES = {
    "varve.yml": MODEL % ("id", "", CHILD % "c"),
    "renamed.yml": MODEL % ("id", "", CHILD % "d"),
    "dropped.yml": MODEL % ("id", "", ""),
    "merged.yml": MODEL % ("id", ", v: {aliases: [w]}, seen: {type: integer, on_change: ignore}", CHILD % "c"),
    "rekeyed.yml": MODEL % ("n", "", CHILD % "c"),
    "p1.csv": "id,n,v,seen\nQuixote,1,Dulcinea,1\n2,2,b,1\n3,3,Rocinante,1\n",
    "p2.csv": "id,n,v,seen\nQuixote,1,x,2\n2,2,b,2\n4,x,Windmill,2\n",
    "p3.csv": "id,n,w,seen\nQuixote,1,Sancho,3\n2,2,b,3\n",
    "c1.csv": "id,p,what,dbt_scd_id,dbt_valid_from,dbt_valid_to\n"
              "1,2,Basin,1,2024-01-01,\n2,2,b,2,2024-01-01,\n3,Quixote,Lance,Lance,2024-01-01,\n",
    "keys.csv": "id\nQuixote\n3\n",
}
SETUP = ("load p p1.csv --at 2024-01-01", "load p p2.csv --at 2024-01-02", "load p p3.csv --at 2024-01-02",
         "import c c1.csv --style dbt")
SNAPSHOT = "snapshot create --date 2024-01-02"
# Each has a command, the values that it deletes, and whether a snapshot stands when it runs.
REPAIRS = {
    "drop": ("drop c --yes --model dropped.yml", ["Basin", "Lance"], False),
    "rename": ("rename c d --model renamed.yml", [], True),
    "rebuild": ("rebuild p --yes --model merged.yml", [], False),
    "new key": ("rebuild p --yes --model rekeyed.yml", [], True),
    "prune": ("prune --before 2024-01-02 --archive ../old --yes", ["Dulcinea", "Rocinante"], True),
    "cascade": ("erase p --keys keys.csv --cascade --yes", ["Quixote", "Rocinante", "Lance"], True),
    "erase of a column": ("erase p --column v --yes", ["Dulcinea", "Windmill"], True),
    "snapshot drop": ("snapshot drop 1 --yes", [], True),
}
QUESTIONS = ("log", "history p", "history c --style dbt", "history d --style dbt", "errors p", "objects",
             "snapshot list", "snapshot list 1", "SELECT * FROM exposed.tally, his.p_current ORDER BY id")


class RepairScene(Scene):
    def __init__(self, folder, has_snapshot):
        self.has_snapshot = has_snapshot
        super().__init__(folder, rows=0, is_empty=True)

    def build(self):
        super().build()
        for name, text in FILES.items():
            (self.folder / name).write_text(text)
        for command in (*SETUP, *[SNAPSHOT] * self.has_snapshot):
            self.succeed(command)

    def state(self):
        self.succeed("verify")
        self.succeed("snapshot verify")
        asked = [question if question.startswith("SELECT") else f"{question} --format csv" for question in QUESTIONS]
        return [self.succeed("model"), *(without_clock(self.start(each).communicate()[0]) for each in asked)]


class ErasedScene(RepairScene):
    def build(self) -> None:
        super().build()
        self.succeed(REPAIRS["cascade"][0])


class RepairTrial(Trial):
    between = ()  # the states that it may stop at, besides the old and the new

    def __init__(self, name, folder, _rows):
        self.name, (self.command, self.deleted, has_snapshot) = name, REPAIRS[name]
        self.scene = RepairScene(folder, has_snapshot)
        self.old = self.scene.state()
        self.run_undisturbed()

    def archives(self):
        return sorted(self.scene.folder.parent.glob("old/*.parquet"))

    def reset(self):
        for path in self.archives():
            path.unlink()
        super().reset()

    def judge(self, status, errors):
        assert status in (0, -9) or (status in (1, 2, 3) and "error:" in errors), f"status {status}: {errors}"
        if status != 0 and self.scene.trace() == self.untouched:
            return
        state = self.scene.state()
        assert state == self.new or (status != 0 and state in (self.old, *self.between)), \
            f"status {status} and neither the old state nor the new: {errors}{difference(self.new, state)}"
        # Those that delete bytes are run again whatever became of them.
        if status != 0 and (state != self.new or self.deleted):
            self.scene.succeed(self.command)
            assert self.scene.state() == self.new, "repeating the command did not finish the job"
        assert self.name != "prune" or self.archives(), "versions went without an archive"
        stored = b"".join(path.read_bytes() for path in self.scene.files())
        assert not [value for value in self.deleted if value.encode() in stored], "bytes are left"
        self.reset()


class MaintainTrial(Trial):
    """No answer may change, and the next run must finish the erasure that the scene ends with."""

    def __init__(self, name: str, folder: Path, _rows: int) -> None:
        self.name = self.command = name
        scene = self.scene = ErasedScene(folder, has_snapshot=True)
        self.old = scene.state()
        started = time.monotonic()
        scene.succeed(self.command)
        self.seconds = time.monotonic() - started
        self.reset()

    def judge(self, status: int, errors: str) -> None:
        assert status in (0, -9) or (status == 1 and "error:" in errors), f"status {status}: {errors}"
        state = self.scene.state()
        assert state == self.old, f"status {status} and another state: {errors}{difference(self.old, state)}"
        self.scene.succeed(self.command)
        assert ",purge," not in self.scene.succeed("maintain --dry-run --format csv"), "the erasure is unfinished"
        stored = b"".join(path.read_bytes() for path in self.scene.files())
        assert not [value for value in REPAIRS["cascade"][1] if value.encode() in stored], "bytes are left"
        self.reset()
