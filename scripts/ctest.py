"""Calls CTest on all cores, or on JOBS, with Trino's catalogs as a resource that no two tests share."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENGINE = os.getenv("VARVE_TEST_ENGINE", "duckdb")


def list_tests(folder: Path, *options: str) -> dict[str, list[str]]:
    """Each test's command."""
    if not (folder / "CTestTestfile.cmake").exists():
        sys.exit(f"error: {folder} is not a build folder\nhint: run make")
    listing = subprocess.check_output(["ctest", "--show-only=json-v1", *options], cwd=folder)
    return {test["name"]: test.get("command", []) for test in json.loads(listing)["tests"]}


def catalog_pairs() -> list[str]:
    """As scripts/with-catalogs reads them. A lone catalog does without a second."""
    cluster = os.getenv("VARVE_TEST_TRINO")
    if ENGINE != "trino" or not cluster:
        return []
    catalogs = os.getenv("VARVE_TEST_CATALOGS", "").split() or sorted(
        path.name.removeprefix("lake") for path in Path(cluster).glob("lake[0-9]*"))
    if not catalogs or not all(map(str.isdigit, catalogs)):
        sys.exit(f"error: there are no such catalogs in {cluster}\nhint: VARVE_TEST_CATALOGS lists their numbers")
    return [f"{one}_{two}" for one, two in zip(catalogs[::2], catalogs[1::2], strict=False)] or [f"{catalogs[0]}_"]


def run_tests(folder: Path, options: list[str], variables: dict[str, str]) -> int:
    """Returns CTest's status. A test's output is shown only if it fails."""
    environment = os.environ | variables
    # A version manager's shim takes longer to start than most of the tests' scripts take to run.
    if shutil.which("python3") != sys.executable:
        environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    # On busy cores DuckDB spins while it waits for a thread that was woken, took a task, and lost its core.
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    pairs = catalog_pairs()
    jobs = "1" if ENGINE == "trino" and not pairs else os.getenv("JOBS") or str(len(os.sched_getaffinity(0)))
    command = ["ctest", "--parallel", jobs, "--output-on-failure", "--no-tests=error", "--no-label-summary", *options]
    with tempfile.NamedTemporaryFile("w", prefix="varve-resources-") as file:
        if pairs:
            offer = {"catalogs": [{"id": pair} for pair in pairs]}
            print(json.dumps({"version": {"major": 1, "minor": 0}, "local": [offer]}), file=file, flush=True)
            command += ["--resource-spec-file", file.name]
        return subprocess.call(command, cwd=folder, env=environment)
