"""Frames among the other features: random stories, told once with frames and once with their Parquet files."""

import datetime as dt
import itertools
import os
import random
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import varve

START = dt.datetime(2024, 3, 25)
SEEDS = range(int(os.getenv("VARVE_TEST_STORIES", "3")))
MODELS = [
    "{key: id, columns: {note: {on_change: ignore}}}",
    "{key: [id, raw], time_zone: Europe/Oslo, time_column: seen, sequence: n}",
    "{key: id, delete_marker: {column: gone, values: [true]}, columns: {note: {on_change: overwrite}}}",
]
SCHEMA = pa.schema({"id": pa.int32(), "raw": pa.binary(), "price": pa.float64(), "amount": pa.decimal128(9, 2),
                    "seen": pa.timestamp("ns"), "note": pa.dictionary(pa.int8(), pa.string()), "n": pa.int64(),
                    "gone": pa.bool_()})


def extract(chance, rows, day):
    """Changes some of `rows`, and gives most of them in batches of any size."""
    for key in chance.sample(range(30), 30 if not rows else 5):
        rows[key] = {"id": key, "raw": bytes(key % 3),
                     "price": chance.choice([None, -0.0, 0.0, 0.1, 0.1, float("nan")]),
                     "amount": Decimal(chance.randrange(3)), "seen": day - dt.timedelta(hours=chance.randint(3, 20)),
                     "note": chance.choice([None, "", "a"]), "n": chance.randrange(9), "gone": chance.random() < 0.1}
    table = pa.Table.from_pylist(chance.sample(list(rows.values()), 27), SCHEMA)
    return pa.Table.from_batches(table.to_batches(chance.randint(1, 30)))


def story(chance, model):
    """Each step is a method, its arguments and its options."""
    rows = {}
    for number in range(7):
        day = START + dt.timedelta(days=number if chance.random() < 0.75 else chance.randrange(7))
        options = {"at": day, "mode": chance.choice(["full", "full", "delta"]), "bad_rows": "reject", "source": "crm",
                   "dry_run": chance.random() < 0.1}
        frame = extract(chance, rows, day)
        yield "load", ("t", frame), options
        key = chance.randrange(30)
        yield chance.choice([
            ("undo", ("t",), {}),
            ("erase", ("t", key, *[bytes(key % 3)] * ("raw" in model)), {"yes": True}),
            ("load", ("t", frame), options),
            ("load", ("t", extract(chance, rows, day)), options | {"replaces": number + 1, "at": None}),
            ("snapshot_create", (day.date(),), {}),
            ("apply", (), {}),
        ])


def outcome(w, method, arguments, options):
    try:
        report = getattr(w, method)(*arguments, **options)
    except varve.Error as error:
        return type(error)
    return [[row[name] for name in ("load", "rows", "added", "changed", "removed", "rejected")]
            for row in report if method == "load"]


@pytest.mark.parametrize("seed", SEEDS)
def test_frames_make_the_history_of_their_parquet_files(new_db, monkeypatch, seed):
    monkeypatch.setenv("VARVE_SIEVE", "64")
    model = MODELS[seed % len(MODELS)]
    Path("varve.yml").write_text(f"tables: {{t: {model}}}")
    framed, filed, loads = varve.open(new_db()), varve.open(new_db()), 0
    for method, arguments, options in story(random.Random(seed), model):
        as_files = arguments
        if method == "load":
            pq.write_table(arguments[1].combine_chunks(), "day.parquet")
            as_files = ("t", "day.parquet")
        got = outcome(framed, method, arguments, options)
        assert got == outcome(filed, method, as_files, options), (method, options)
        loads += method == "load" and isinstance(got, list)
    assert loads >= 4
    for ask in (lambda w: w.history("t"), lambda w: w.errors("t")):
        assert [{**row, "_row_id": 0, "_key_id": 0} for row in ask(framed)] == [
            {**row, "_row_id": 0, "_key_id": 0} for row in ask(filed)]
    assert len(framed.verify()) == len(framed.snapshot_verify()) == 0


def test_the_sieve_skips_the_rows_of_a_frame_that_it_knows(w, monkeypatch):
    monkeypatch.setenv("VARVE_SIEVE", "64")
    Path("varve.yml").write_text("tables: {t: {key: id, columns: {note: {on_change: ignore}}}}")
    ones = {"id": range(100), "a": [b"x\0\1y"] * 100, "b": [b"z"] * 100}
    w.load("t", pa.table({**ones, "note": ["old"] * 100}), at="2024-01-01")
    # The same bytes in a row, cut at another place.
    ones["a"][7], ones["b"][7] = b"x", b"y\0\1z"
    monkeypatch.setenv("VARVE_TRACE", "1")
    report = w.load("t", pa.table({**ones, "note": ["new"] * 100}), at="2024-01-02")
    assert report[0]["changed"] == 1
    assert any("sieve" in notice.message for notice in report.notices)


def test_a_fault_at_any_step_leaves_the_old_history_or_the_new(w, db):
    w.load("t", pa.table({"id": [1, 2], "v": ["a", "b"]}), key="id", at="2024-01-01")
    w.load("next", pa.table({"id": [2, 3], "v": ["c", "d"]}), key="id")
    script = f"import varve; w = varve.open({db!r}); w.load('t', w.show('next'), at='2024-01-02')"
    before, killed = list(w.history("t")), 0
    for step in itertools.count(1, int(os.getenv("VARVE_TEST_EVERY", "4"))):
        fault = f"{step}:kill" if step % 3 else str(step)
        done = subprocess.run([sys.executable, "-c", script], env=os.environ | {"VARVE_FAULT": fault},
                              capture_output=True, text=True, check=False)
        killed += done.returncode == -signal.SIGKILL
        assert done.returncode in (0, -signal.SIGKILL) or "varve.errors." in done.stderr, done.stderr
        if list(w.history("t")) != before:
            break
        assert done.returncode != 0
    assert killed > 3
    assert [(row["id"], row["v"], row["_is_current"]) for row in w.history("t")] == [
        (1, "a", False), (2, "b", False), (2, "c", True), (3, "d", True)]
    assert len(w.verify()) == 0
