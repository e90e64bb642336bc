"""Runs commands side by side, so that no two at a time share a Trino catalog."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ENGINE = os.getenv("VARVE_TEST_ENGINE", "duckdb")


class Outcome(NamedTuple):
    name: str
    status: int
    output: str
    seconds: float


def places() -> list[dict[str, str]]:
    """The variables of each job that may run at once."""
    cores = int(os.getenv("JOBS") or len(os.sched_getaffinity(0)))
    if ENGINE != "trino":
        return [{}] * cores
    cluster = os.getenv("VARVE_TEST_TRINO")
    if not cluster:
        return [{}]
    catalogs = os.getenv("VARVE_TEST_CATALOGS", "").split() or sorted(
        path.name.removeprefix("lake") for path in Path(cluster).glob("lake*"))
    commands = [f"{os.environ['VARVE_TEST_FRESH_DB']} {catalog}" for catalog in catalogs]
    pairs = list(zip(commands[::2], commands[1::2])) or [(commands[0], "")]
    return [{"VARVE_TEST_FRESH_DB": one, "VARVE_TEST_SECOND_DB": two} for one, two in pairs[:cores]]


def run_all(commands: dict[str, list[str]], environment: dict[str, str]) -> Iterator[Outcome]:
    """Starts them in order, and yields each as it ends."""
    # A version manager's shim takes longer to start than most of the tests' scripts take to run.
    if shutil.which("python3") != sys.executable:
        environment = environment | {"PATH": f"{Path(sys.executable).parent}:{environment['PATH']}"}
    free: SimpleQueue[dict[str, str]] = SimpleQueue()
    for place in places():
        free.put(place)

    def run(name: str) -> Outcome:
        place, start = free.get(), time.monotonic()
        try:
            done = subprocess.run(
                commands[name], cwd=ROOT, env=environment | place, check=False,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                encoding="utf-8", errors="replace",
            )
        finally:
            free.put(place)
        return Outcome(name, done.returncode, done.stdout, time.monotonic() - start)

    pool = ThreadPoolExecutor(free.qsize())
    try:
        for job in as_completed([pool.submit(run, name) for name in commands]):
            yield job.result()
    finally:
        pool.shutdown(cancel_futures=True)
