"""Runs varve in a scratch folder, and keeps a shell script that does the same again."""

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
        self.program, self.folder, self.is_on_server = program, folder, bool(fresh_db)
        # An odd local zone exposes any time that is not handled as UTC.
        self.settings = {"TZ": "Asia/Kathmandu", "VARVE_DB": "warehouse.duckdb"}
        self.script = ['cd "$(mktemp -d)"', f"PATH={shlex.quote(str(program.parent))}:$PATH"]
        self.script += [f"export {name}={value}" for name, value in self.settings.items()]
        if fresh_db:
            self.settings["VARVE_DB"] = subprocess.check_output(fresh_db, shell=True, text=True).strip()
            self.script.append(f"VARVE_DB=$(cd {shlex.quote(os.getcwd())} && {fresh_db})")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(text.encode())
        self.script.append(f"printf %s {shlex.quote(text)} > {shlex.quote(name)}")

    def warehouse_contents(self) -> list[bytes] | list[str]:
        if self.is_on_server:
            return warehouse.contents(self.settings["VARVE_DB"])
        return [path.read_bytes() for path in sorted(self.folder.glob("*.duckdb*"))]

    def run(self, *words: str, status: int = 0) -> str:
        self.script.append(shlex.join([self.program.name, *words]))
        environment = os.environ | self.settings | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        done = subprocess.run(
            [self.program, *words], cwd=self.folder, env=environment, check=False,
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
        )
        if done.returncode != status:
            raise Failure(f"expected status {status}, got {done.returncode}\n{done.stderr}")
        return done.stdout

    def ask(self, *words: str) -> list[dict]:
        return json.loads(self.run(*words, "--format", "json"))
