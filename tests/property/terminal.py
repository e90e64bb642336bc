"""Runs varve in a scratch folder, and keeps a shell script that does the same again."""

import base64
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

import warehouse


class Failure(Exception):
    """Varve and the ledger disagree."""


class Terminal:
    def __init__(self, program: Path, folder: Path, fresh_db: str | None) -> None:
        self.program, self.folder, self.fresh_db = program, folder, fresh_db
        self.is_on_server = bool(fresh_db)
        self.settings: dict[str, str] = {}
        self.script = ['cd "$(mktemp -d)"', f"PATH={shlex.quote(str(program.parent))}:$PATH"]
        # An odd local zone exposes any time that is not handled as UTC.
        self.export(TZ="Asia/Kathmandu", VARVE_DB="warehouse.duckdb")
        if fresh_db:
            self.settings["VARVE_DB"] = self.new_database("VARVE_DB")

    def new_database(self, variable: str) -> str:
        self.script.append(f"export {variable}=$(cd {shlex.quote(os.getcwd())} && {self.fresh_db})")
        return subprocess.check_output(str(self.fresh_db), shell=True, text=True).strip()

    def move(self) -> None:
        """Goes on in a copy of the warehouse: on the other engine, where there is a server."""
        self.is_on_server = bool(self.fresh_db) and not self.is_on_server
        if self.is_on_server:
            self.settings["COPY"] = self.new_database("COPY")
        else:
            self.export(COPY=f"copy{len(self.script)}.duckdb")
        self.run("copy", "--to", "${COPY}")
        self.settings["VARVE_DB"] = self.settings["COPY"]
        self.script.append("VARVE_DB=$COPY")

    def twin(self) -> "Terminal":
        """Another one, with a warehouse of its own on the same engine."""
        (self.folder / "twin").mkdir()
        fresh_db = self.fresh_db and os.getenv("VARVE_TEST_SECOND_DB", self.fresh_db)
        return Terminal(self.program, self.folder / "twin", fresh_db)

    def export(self, **settings: str) -> None:
        self.settings |= settings
        self.script += [f"export {name}={value}" for name, value in settings.items()]

    def write(self, name: str, content: str | bytes) -> None:
        if isinstance(content, str):
            (self.folder / name).write_bytes(content.encode())
            self.script.append(f"printf %s {shlex.quote(content)} > {shlex.quote(name)}")
        else:
            (self.folder / name).write_bytes(content)
            self.script.append(f"base64 -d <<< '{base64.b64encode(content).decode()}' > {shlex.quote(name)}")

    def warehouse_contents(self) -> list[bytes] | list[str]:
        if self.is_on_server:
            return warehouse.contents(self.settings["VARVE_DB"])
        return [path.read_bytes() for path in sorted(self.folder.glob("*.duckdb*"))]

    def start(self, *words: str, **settings: str) -> subprocess.Popen[str]:
        assignments = [f"{name}={value}" for name, value in settings.items()]
        self.script.append(" ".join([*assignments, shlex.join([self.program.name, *words])]))
        environment = os.environ | self.settings | settings | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        return subprocess.Popen(
            [self.program, *words], cwd=self.folder, env=environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
        )

    def attempt(self, *words: str) -> subprocess.CompletedProcess[str]:
        process = self.start(*words)
        output, errors = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def run(self, *words: str, status: int = 0) -> str:
        done = self.attempt(*words)
        if done.returncode != status:
            raise Failure(f"expected status {status}, got {done.returncode}\n{done.stderr}")
        return done.stdout

    def ask(self, *words: str) -> list[dict]:
        return json.loads(self.run(*words, "--format", "json"))
