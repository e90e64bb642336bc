"""The test servers, started for one scenario."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, Command

# It runs SQL on either server, as the tests do.
CLIENT = [sys.executable, "-S", str(HERE.parent / "tests" / "warehouse.py"), "sql"]


@dataclass
class Server:
    script: Path
    folder: Path

    def fresh(self, *words: str) -> str:
        """The URL of an empty warehouse."""
        return subprocess.check_output([self.script, "fresh", self.folder, *words], text=True).strip()


@contextmanager
def running(engine: str, *options: str) -> Iterator[Server]:
    # Not in the scratch folder: a socket's path is short, and the server's user must reach it.
    server = Server(HERE.parent / "scripts" / f"{engine}-server",
                    Path(tempfile.mkdtemp(prefix="varve-", dir="/tmp")))
    try:
        subprocess.run([server.script, "start", server.folder, *options], check=True)
        yield server
    finally:
        subprocess.run([server.script, "stop", server.folder], check=False)
        shutil.rmtree(server.folder, ignore_errors=True)


def client(url: str, *statements: str) -> Command:
    return [*CLIENT, url, *statements]


def ask(url: str, *statements: str) -> list[str]:
    return subprocess.check_output(client(url, *statements), text=True).splitlines()
