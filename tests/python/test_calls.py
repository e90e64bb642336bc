"""The methods, their errors and notices, and what else happens in the process meanwhile."""

import datetime as dt
import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pytest
import varve

ROOT = Path(__file__).resolve().parents[2]
MONDAY = pl.DataFrame({"id": [1, 2, 3], "city": ["Oslo", "Bern", "Riga"]})
TUESDAY = pl.DataFrame({"id": [1, 2, 4], "city": ["Oslo", "Genf", "Graz"]})
ENDLESS = "SELECT sum(hash(range) % 2) AS id FROM range(1000000000000)"


@pytest.fixture
def two_days(w):
    w.load("t", MONDAY, key="id", at="2024-01-01")
    w.load("t", TUESDAY, at=dt.datetime(2024, 1, 2, 9))
    return w


def column(result, name):
    return [row[name] for row in result]


def test_each_command_of_varve_h_has_a_method():
    calls = set(re.findall(r"VarveStatus varve_(\w+)\(Varve \*varve", (ROOT / "include/varve.h").read_text()))
    methods = {name.rstrip("_") for name in dir(varve.Warehouse)}
    assert len(calls) > 25
    assert {re.sub("_(arrow|for|page)$", "", call) for call in calls} - methods == set()


def test_the_examples_of_the_manual(capsys):
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.DOTALL)), {})
    assert capsys.readouterr().out == "Bern 2024-01-01 00:00:00+00:00\nGenf 2024-01-02 00:00:00+00:00\n"
    assert len(pl.read_parquet("history.parquet")) == 3


def test_the_methods_that_the_page_reads_with(two_days):
    w = two_days
    [table] = pl.DataFrame(w.lineage())["name"]
    assert pl.DataFrame(w.log(descending=True, limit=1))["load"].to_list() == [2]
    assert (len(w.times(table)), len(w.syncs(last=1))) == (2, 0)
    before = w.revision()
    w.undo(table)
    assert w.revision() != before


def test_the_reading_methods(two_days):
    w = two_days
    page = w.show("t", at=dt.date(2024, 1, 1), sort="city", descending=True, limit=2)
    assert list(page) == [(3, "Riga"), (1, "Oslo")]
    assert column(w.show("t", known_at=1, at=None), "id") == [1, 2, 3]
    assert column(w.history("t", 2), "city") == ["Bern", "Genf"]
    assert column(w.changes("t", from_="2024-01-01", to="2024-01-03"), "_change") == ["changed", "removed", "added"]
    assert [len(result) for result in (w.errors("t"), w.contracts(), w.verify(), w.log("t"))] == [0, 0, 0, 2]
    assert column(w.tables(), "table") == column(w.status(), "table") == ["t"]
    assert "t:" in w.model()
    assert "CREATE" in w.sql("t", dialect="postgres", part="setup")
    w.load("t", TUESDAY.with_columns(zip=1), at="2024-01-03")
    assert any("zip" in str(row) for row in w.objects("his.t", diff=(1, 2)))


def test_the_writing_methods(two_days):
    w = two_days
    w.snapshot_create(dt.date(2024, 1, 1))
    assert (len(w.show("t", snapshot=1)), len(w.snapshot_list()), len(w.snapshot_verify(1))) == (3, 1, 0)
    w.snapshot_drop(1, yes=True)
    assert w.undo("t")[0]["mode"] == "undo"
    w.load("t", TUESDAY, at="2024-01-03")
    w.rename("t", "u")
    w.prune("u", before="2024-01-04", yes=True)
    w.rebuild("u", key=["id", "city"], yes=True)
    w.erase("u", 1, "Oslo", yes=True)
    assert column(w.history("u", 2, "Genf"), "id") == [2]
    assert len(w.maintain()) > 0
    w.copy(Path("copy.duckdb"))
    w.drop("u", yes=True)
    assert (len(w.tables()), column(varve.open("copy.duckdb").show("u"), "id")) == (0, [2, 4])


def test_files_and_a_model_that_is_written_after_opening(w):
    Path("drop").mkdir()
    for day, frame in enumerate([MONDAY, TUESDAY], 1):
        frame.write_csv(f"drop/shop-2024-01-0{day}.csv")
    assert w.init(Path("drop").glob("*.csv")) == Path("varve.yml").read_text()
    Path("varve.yml").write_text('tables: {shop: {key: id, source: {files: "drop/*.csv", at: name}}}')
    assert len(w.apply()) > 0
    assert column(w.sync("shop"), "changed") == [0, 1]
    assert pl.DataFrame(w.sync()).is_empty()
    Path("odd.csv").write_text('id;v\n1;"a,b"\n2;N/A\n')
    w.load("odd", "odd.csv", key="id", nulls=["a,b", "N/A"])
    assert column(w.show("odd"), "v") == [None, None]


def test_a_history_is_imported_from_a_frame(two_days):
    w = two_days
    Path("varve.yml").write_text("tables: {again: {key: id, record_source: full}}")
    w.import_("again", w.history("t", style="dbt"), style="dbt", key="id")
    w.load("again", TUESDAY, at="2024-01-05")
    assert column(w.log("again"), "source") == ["frame", "frame"]
    assert "again_current" in w.model(for_="dbt")
    assert column(w.history("again", style="dbt"), "dbt_scd_id") == column(w.history("t", style="dbt"), "dbt_scd_id")
    for name in ("city", "_valid_from", "_valid_to"):
        assert column(w.history("again"), name) == column(w.history("t"), name)


def test_each_kind_of_error_has_a_hint_and_can_be_pickled(two_days):
    w = two_days
    for call, kind, hint in [(lambda: w.load("t", MONDAY.clear()), varve.Refused, "--max-deletes"),
                             (lambda: w.show("t", kown_at=1), varve.UsageError, "--known-at"),
                             (lambda: w.show("t\0u"), varve.UsageError, "leave it out"),
                             (lambda: w.load(None, MONDAY), varve.UsageError, "give a text"),
                             (lambda: w.show("t", at={}), varve.UsageError, "give a text"),
                             (lambda: w.erase("t", 1), varve.UsageError, "--yes"),
                             (lambda: varve.open("none.duckdb").show("t"), varve.Failure, "creates one"),
                             (lambda: varve.open(memory="lots"), varve.UsageError, "GB")]:
        with pytest.raises(kind) as caught:
            call()
        assert hint in caught.value.hint
        copy = pickle.loads(pickle.dumps(caught.value))
        assert (type(copy), str(copy)) == (kind, str(caught.value))
    w.close()
    with pytest.raises(varve.UsageError, match="closed"):
        w.tables()


def test_an_error_carries_what_was_reported_and_notices_are_logged(w, caplog):
    MONDAY.write_csv("t-2024-01-01.csv")
    Path("t-2024-01-02.csv").write_text("id,city\n1,\x1b[2J,more\n")
    with pytest.raises(varve.Refused, match="1 of 2") as caught:
        w.load("t", sorted(Path().glob("*.csv")), key="id", at="name", keep_going=True)
    assert column(caught.value.result, "added") == [3]
    assert [notice.kind for notice in caught.value.notices] == ["passed over"]
    assert [(record.name, record.levelno) for record in caplog.records] == [("varve", logging.WARNING)]
    assert "t-2024-01-02.csv" in caplog.text
    assert "\x1b[2J" not in caplog.text


def test_a_status_that_is_not_ok_fails_unless_it_is_not_checked(w):
    Path("varve.yml").write_text("tables: {t: {key: id, every: 1 day}}")
    w.load("t", MONDAY, at="2024-01-01")
    with pytest.raises(varve.Failure):
        w.status()
    assert column(w.status(check=False), "state") != ["ok"]
    with pytest.raises(varve.Error):
        w.status("other", check=False)


def test_the_warehouse_stays_the_same_after_a_change_of_folder():
    w = varve.open("here.duckdb")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    w.load("t", MONDAY, key="id")
    assert Path("../here.duckdb").exists()


def endless_stream(on_start):
    def batches():
        on_start()
        while True:
            yield pa.record_batch({"id": [9], "city": ["Rome"]})
    return pa.RecordBatchReader.from_batches(pa.schema({"id": pa.int64(), "city": pa.string()}), batches())


def press_ctrl_c(*_):
    os.kill(os.getpid(), signal.SIGINT)


def test_ctrl_c_rolls_back_and_leaves_the_warehouse_usable(two_days):
    w = two_days
    before = list(w.log()), list(w.history("t"))
    with pytest.raises(KeyboardInterrupt):
        w.load("t", endless_stream(press_ctrl_c), mode="delta")
    # The timer is another thread, which could not fire if the call kept the interpreter.
    for call in (lambda: w.load("t", query=f"SELECT *, 'x' AS city FROM ({ENDLESS})"), lambda: w.query(ENDLESS)):
        threading.Timer(0.3, press_ctrl_c).start()
        with pytest.raises(KeyboardInterrupt):
            call()
    assert (list(w.log()), list(w.history("t"))) == before
    assert w.load("t", MONDAY, at="2024-01-03")[0]["load"] == 3


def test_another_thread_can_interrupt_and_so_can_progress(two_days, db):
    with pytest.raises(varve.Failure, match="interrupted"):
        two_days.load("t", endless_stream(two_days.interrupt), mode="delta")
    tasks = []
    varve.open(db, progress=lambda task, done, total: tasks.append(task)).load("u", MONDAY, key="id")
    assert "reading" in tasks


def test_threads_share_a_warehouse(w):
    def work(number):
        w.load(f"t{number}", MONDAY.with_columns(n=number), key="id")
        return column(w.show(f"t{number}"), "n")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(6))) == [[number] * 3 for number in range(6)]


def test_a_result_frees_the_warehouse_and_a_stream_holds_it_until_its_end(two_days, db):
    w = varve.open(db, wait=0)
    kept, stream, unread = w.show("t"), w.stream.show("t"), w.stream.show("t")
    with pytest.raises(varve.Failure, match="another connection of this process"):
        w.undo("t")
    assert len(list(stream)) == 3
    unread.close()
    w.undo("t")
    assert column(kept, "id") == [1, 2, 4]


def test_duckdbs_own_client_in_the_process_keeps_varve_out(two_days, db):
    w = varve.open(db, wait=dt.timedelta(0))
    with duckdb.connect(db):
        for call in (w.tables, lambda: w.undo("t")):
            with pytest.raises(varve.Failure, match="another connection of this process"):
                call()
    with duckdb.connect(db, read_only=True):
        with pytest.raises(varve.Failure, match="another connection of this process"):
            w.undo("t")
        assert len(w.tables()) == 1
    w.undo("t")


@pytest.mark.parametrize("modules", ["varve, ssl, pyarrow.parquet, polars", "pyarrow.parquet, polars, ssl, varve"])
def test_the_order_of_imports_does_not_matter_and_the_exit_is_clean(two_days, db, modules):
    script = f"""import {modules}
w = varve.open({db!r})
frame, rows, stream = polars.DataFrame(w.show("t")), iter(w.show("t")), iter(w.stream.show("t"))
print(len(frame), next(rows)[0], next(stream)[0])"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "3 1 1\n", "")


def test_the_package_runs_the_command():
    printed = subprocess.check_output([sys.executable, "-m", "varve", "--version"], text=True)
    assert printed == f"varve {varve.__version__}\n"
