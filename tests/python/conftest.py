"""Each test starts in an empty folder. The results are printed as TAP too, for scripts/run-suite."""

import itertools
import os
import subprocess

import pytest
import varve

RESULTS = {}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VARVE_DB", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def new_db(tmp_path):
    """Makes an empty warehouse on the engine under test."""
    fresh, numbers = os.getenv("VARVE_TEST_FRESH_DB"), itertools.count()
    if fresh:
        return lambda: subprocess.check_output(fresh, shell=True, text=True).strip()
    return lambda: str(tmp_path / f"warehouse{next(numbers)}.duckdb")


@pytest.fixture
def db(new_db):
    return new_db()


@pytest.fixture
def w(db):
    with varve.open(db) as warehouse:
        yield warehouse


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        RESULTS[report.head_line] = report.passed


def pytest_terminal_summary(terminalreporter):
    for number, (name, has_passed) in enumerate(RESULTS.items(), 1):
        terminalreporter.write_line(f"{'ok' if has_passed else 'not ok'} {number} {name}")
