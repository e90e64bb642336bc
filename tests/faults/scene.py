"""A warehouse that uses most features, the commands that write to it, and what may be left of it."""

import difflib
import hashlib
import os
import pprint
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

sys.path.append(str(Path(__file__).resolve().parent.parent))
import warehouse  # noqa: E402

ENGINE = os.getenv("VARVE_TEST_ENGINE", "duckdb")
PROGRAM = str(Path(os.getenv("VARVE_BUILD", "build"), "varve").resolve())
SECRET = "Quixote"
MODEL = """\
tables:
  t: {key: [id], persist: true, styles: {vault: {persist: true}, yres: {surrogate_keys: true}}, bad_rows: reject, columns: {n: {type: %s}}}
views:
  tally: {sql: "SELECT v, count(*) AS versions FROM his.t GROUP BY v", persist: true}
contracts:
  - {version: 1, tables: {t: {columns: [id, v]}}}
"""
SETUP = ("load t 2024-01-01.csv 2024-01-03.csv --at name", "snapshot create --date 2024-01-02",
         "erase t 7 --yes", "load t 2024-01-04.csv --at name",
         "load w narrow.csv --key id --at 2024-01-01", "load w wrong.json --at 2024-01-02 --mode delta",
         "load e timed-1.csv --key id --time-column at --at 2024-01-01", "load e timed-2.csv --at 2024-01-03 --no-cache")
# The first runs on an empty warehouse, and the others after SETUP.
COMMANDS = {
    "first load": "load t 2024-01-01.csv --at name",
    "load": "load t 2024-01-05.csv --at name",
    "late load": "load t 2024-01-02.csv --at name",
    "new column": "load t wider.csv --at 2024-01-06",
    "series": "load t 2024-01-05.csv 2024-01-06.csv --at name",
    "correction": "load t 2024-01-05.csv --replaces 2",
    "timed load": "load e timed-3.csv --at 2024-01-05",
    "undo": "undo t 2",
    "undo of the first": "undo t 1",
    "undo of columns": "undo w",
    "retyping correction": "load w right.csv --replaces 6",
    "apply": "apply --model next.yml",
    "retirement": "apply --model retired.yml",
    "snapshot": "snapshot create --date 2024-01-04",
    "import": "import u dbt.csv --style dbt --key id",
    "erase": f"erase t {SECRET} --yes",
    "lift": "erase t 7 --lift",
    "init": "init 2024-01-01.csv --model new.yml",
}
# These may be repeated whatever became of them. The others only if they changed nothing.
REPEATABLE = {"first load", "load", "late load", "new column", "series", "timed load", "erase"}
QUESTIONS = ("log", "history t", "history u --style dbt", "history w", "history e", "errors t", "model", "objects", "snapshot list")
PERSISTED = "SELECT 1 AS part, v, versions FROM exposed.tally UNION ALL SELECT 2, v, n FROM his.t_current " \
    "UNION ALL SELECT 3, v, count(*) FROM his.t_vault GROUP BY v ORDER BY 1, 2, 3"
CLOCK_COLUMNS = {"loaded_at", "dropped_at", "erased_at", "recorded_at", "technical_time"}


def extract(day: int, rows: int, more: str = "") -> str:
    lines = [f"{key},v{(key + day) // 9},{'x' if key == day + 10 else key}" for key in range(day, rows)]
    return "".join(f"{line}{more}\n" for line in ("id,v,n", f"{SECRET},{day},0", *lines))


def without_clock(table: str) -> list[list[str]]:
    rows = [line.split(",") for line in table.splitlines()]
    return [[cell for name, cell in zip(rows[0], row) if name not in CLOCK_COLUMNS] for row in rows]


def difference(expected: object, found: object) -> str:
    lines = (pprint.pformat(state, width=200).splitlines() for state in (expected, found))
    return "\n".join(list(difflib.unified_diff(*lines, n=0, lineterm=""))[:20])


class Scene:
    def __init__(self, folder: Path, rows: int, is_empty: bool) -> None:
        self.folder, self.saved, self.is_empty = folder / "live", folder / "saved", is_empty
        self.folder.mkdir(parents=True)
        files = {f"2024-01-0{day}.csv": extract(day, rows) for day in range(1, 7)} | {
            "wider.csv": extract(6, rows, ",more"),
            "timed-1.csv": "id,v,at\n1,a,2023-12-01\n2,a,2023-12-01\n3,a,2023-12-01\n4,a,2023-12-01\n",
            "timed-2.csv": "id,v,at\n1,a,2023-12-01\n2,b,2024-01-02\n3,a,2023-12-01\n4,a,2023-12-01\n",
            "timed-3.csv": "id,v,at\n1,a,2023-12-01\n2,b,2024-01-02\n3,c,2024-01-04\n5,a,2024-01-04\n",
            "narrow.csv": "id,v\n1,a\n",
            "wrong.json": '[{"id": "1", "v": "a", "zip": 7, "junk": true}]',
            "right.csv": "id,v,zip\n1,a,007\n",
            "dbt.csv": "id,v,dbt_scd_id,dbt_valid_from,dbt_valid_to\n1,a,x,2024-01-01,2024-01-02\n1,b,y,2024-01-02,\n",
            "varve.yml": MODEL % "integer",
            "retired.yml": MODEL % "integer, retired: true",
            "next.yml": MODEL % '"decimal(20,2)"' + "  - {version: 2, tables: {t: {columns: [id, n]}}}\n",
        }
        for name, text in files.items():
            (self.folder / name).write_text(text)
        self.build()
        shutil.copytree(self.folder, self.saved)
        if ENGINE == "postgres":
            self.as_admin("CREATE DATABASE {0}_saved TEMPLATE {0}")

    def build(self) -> None:
        fresh = os.getenv("VARVE_TEST_FRESH_DB")
        self.db = subprocess.check_output(fresh, shell=True, text=True).strip() if fresh else "warehouse.duckdb"
        for command in () if self.is_empty else SETUP:
            self.succeed(command)

    def as_admin(self, statement: str) -> list[str]:
        parts = urlsplit(self.db)
        return warehouse.run_sql(f"postgresql://admin@/postgres?{parts.query}", statement.format(parts.path[1:]))

    def restore(self) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self.saved, self.folder)
        if ENGINE == "postgres":
            self.as_admin("DROP DATABASE {0} (FORCE); CREATE DATABASE {0} OWNER owner TEMPLATE {0}_saved")
        elif ENGINE == "trino":
            self.build()

    def start(self, command: str, fault: str = "", **settings: str) -> subprocess.Popen[str]:
        settings |= {"VARVE_DB": self.db, "VARVE_SIEVE": "4096", "XDG_CACHE_HOME": str(self.folder / "cache")}
        words = ["query", command, "--format", "csv"] if command.startswith("SELECT ") else command.split()
        return subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                text=True, env=os.environ | settings | ({"VARVE_FAULT": fault} if fault else {}))

    def succeed(self, command: str) -> str:
        process = self.start(command)
        output, errors = process.communicate()
        assert process.returncode == 0, f"`{command}` ended with {process.returncode}: {errors}"
        return output

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file() and path.suffix != ".csv")

    def trace(self) -> object:
        """Cheap, and equal only if nothing at all was written."""
        # A dead client's COMMIT may still be on its way.
        while ENGINE == "postgres" and self.as_admin("SELECT 1 FROM pg_stat_activity WHERE datname = '{0}'"):
            time.sleep(0.01)
        files = [(path, hashlib.md5(path.read_bytes()).digest()) for path in self.files()]
        return files, ENGINE != "duckdb" and warehouse.contents(self.db)

    def state(self) -> object:
        """All that users can ask. A question without an answer, as about a missing table, gives none."""
        asked = [name if name == "model" else f"{name} --format csv" for name in QUESTIONS]
        answers = [self.start(command).communicate()[0] for command in (*asked, PERSISTED)]
        if len(answers[0].splitlines()) > 1:
            self.succeed("verify")
            self.succeed("snapshot verify")
        model = self.folder / "new.yml"
        return ([answer.count("\n") > 1 and (answer if "," not in answer.split("\n")[0] else without_clock(answer))
                 for answer in answers], model.exists() and model.read_text())


class Trial:
    """One command, disturbed again and again. Each time it must leave the old state or the new."""

    def __init__(self, name: str, folder: Path, rows: int) -> None:
        self.name, self.command = name, COMMANDS[name]
        scene = self.scene = Scene(folder, rows, is_empty=name == "first load")
        self.old = scene.state()
        self.survived: list[object] = []  # traces: the steps of a transaction mostly leave the same
        self.between = [self.outcome_of(COMMANDS["load"])] if name == "series" else []
        self.run_undisturbed()

    def run_undisturbed(self) -> None:
        """Notes the command's time and the new state, and goes back to the old one."""
        scene, started = self.scene, time.monotonic()
        scene.succeed(self.command)
        self.seconds = time.monotonic() - started
        self.new = scene.state()
        assert self.new != self.old, f"`{self.command}` changes nothing that is compared"
        self.reset()

    def reset(self) -> None:
        self.scene.restore()
        self.untouched = self.scene.trace()

    def outcome_of(self, command: str) -> object:
        self.scene.succeed(command)
        state = self.scene.state()
        self.scene.restore()
        return state

    def judge(self, status: int, errors: str) -> None:
        assert status in (0, -9) or (status in (1, 2, 3) and "error:" in errors), f"status {status}: {errors}"
        if status == 0:
            self.examine(status, errors)
        elif (trace := self.scene.trace()) == self.untouched:
            return
        elif trace not in self.survived:
            self.examine(status, errors)
            self.survived.append(trace)
        self.reset()

    def examine(self, status: int, errors: str) -> None:
        state = self.scene.state()
        assert state == self.new or (status != 0 and state in (self.old, *self.between)), \
            f"status {status} and neither the old state nor the new: {errors}{difference(self.new, state)}"
        if status != 0 and (state != self.new or self.name in REPEATABLE):
            self.scene.succeed(self.command)
            assert self.scene.state() == self.new, "repeating the command did not finish the job"
        if self.name == "erase":
            assert not any(SECRET.encode() in path.read_bytes() for path in self.scene.files()), "bytes are left"
