"""What every scenario uses: commands for varve and the baselines, and a way to time them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
DATABASE = "warehouse.duckdb"
Command = list[str]


@dataclass
class Result:
    load: str
    contender: str
    seconds: float
    peak_mb: float
    stored_mb: float


def linked_duckdb(program: Path) -> str:
    libraries = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    match = re.search(r"=> (.*libduckdb\S*) \(", libraries)
    if not match:
        sys.exit(f"{program} is missing or not linked to libduckdb; run make")
    return match[1]


def sql_text(name: str, **values: object) -> str:
    """sql/NAME.sql with these values, which go inside literals."""
    quoted = {key: str(value).replace("'", "''") for key, value in values.items()}
    return Template((HERE / "sql" / f"{name}.sql").read_text()).substitute(quoted)


def run_once(command: Command, folder: Path) -> tuple[float, float]:
    """The seconds and peak MB of the whole process."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            output.seek(0)
            sys.exit(f"{command[0]} exited with {process.returncode}:\n{output.read()}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


@dataclass
class Bench:
    program: Path
    library: str
    scratch: Path
    rows: int
    runs: int

    def sql(self, *names: str, **values: object) -> Command:
        """Runs each sql/NAME.sql on the database in the working folder."""
        reader = {".parquet": "read_parquet", ".jsonl": "read_json"}.get(Path(str(values.get("file"))).suffix)
        values |= {"reader": reader or "read_csv", "options": "" if reader else ", all_varchar = true"}
        text = "".join(sql_text(name, **values) for name in names)
        return [sys.executable, "-I", "-S", str(HERE / "duck.py"), self.library, DATABASE, text]

    def varve(self, *words: object, db: str = DATABASE) -> Command:
        return [str(self.program), *map(str, words), "--db", db]

    def make_extracts(self, rows: int, *variants: str) -> Path:
        """A new folder with first.csv, next.csv, and what each sql/make-VARIANT.sql adds."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        run_once(self.sql("accounts", *(f"make-{name}" for name in ("extracts", *variants)), rows=rows), folder)
        return folder

    def measure(self, load: str, contender: str, command: Command, start: Path | None = None,
                runs: int | None = None) -> tuple[Result, Path]:
        """The fastest of several runs, each in a copy of `start`, and the folder of the last."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        timings = []
        for _ in range(runs or self.runs):
            shutil.rmtree(folder)
            if start:
                shutil.copytree(start, folder)
            else:
                folder.mkdir()
            os.sync()  # or the copy would be written back during the run
            timings.append(run_once(command, folder))
        stored = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        return Result(load, contender, *min(timings), stored / 1e6), folder


def last_line(command: Command, folder: Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()[-1]
