"""What a result gives is the same on every engine."""

import datetime as dt
import gc
import pickle
import uuid
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import varve

NOON = dt.datetime(2024, 7, 1, 12, 0, 0, 250, tzinfo=dt.UTC)
TOKEN = uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
SCHEMA = pa.schema({"id": pa.int64(), "text": pa.string(), "amount": pa.decimal128(12, 2), "wide": pa.decimal128(38, 0),
                    "ratio": pa.float64(), "flag": pa.bool_(), "day": pa.date32(), "seen": pa.timestamp("us", "UTC"),
                    "raw": pa.binary(), "doc": pa.string(), "token": pa.string()})
ROWS = [(1, "naïve", Decimal("-12.50"), Decimal(10**38 - 1), 0.1, True, dt.date(1, 1, 1), NOON, b"\0\xff",
         '{"a":1}', TOKEN),
        (2, "", Decimal("0.00"), Decimal(-1), -1e300, False, dt.date(9999, 12, 31), NOON.replace(year=1960), b"", "[]",
         uuid.UUID(int=0)),
        (3, *[None] * 10)]
AS_ARROW = pa.Table.from_pylist([{name: str(value) if isinstance(value, uuid.UUID) else value
                                  for name, value in zip(SCHEMA.names, row, strict=True)} for row in ROWS], SCHEMA)


@pytest.fixture
def typed(w):
    Path("varve.yml").write_text("tables:\n  t: {key: id, time_zone: Europe/Oslo,\n"
                                 "      columns: {doc: {type: json}, token: {type: uuid}}}\n")
    w.load("t", AS_ARROW, at="2024-01-01")
    return w


def test_each_type_comes_out_as_it_went_in(typed):
    result = typed.show("t")
    table = pa.table(result)
    table.validate(full=True)
    assert table == AS_ARROW
    assert list(result) == list(typed.stream.show("t")) == ROWS
    assert pl.DataFrame(result).equals(pl.DataFrame(AS_ARROW))
    assert pd.DataFrame.from_arrow(result).equals(AS_ARROW.to_pandas())
    assert pa.table(typed.history("t"))["_version"].type == pa.int64()


def test_what_was_shown_loads_back_with_no_change_whatever_the_zone(typed):
    shown = typed.show("t")
    for day, frame in enumerate([shown, pl.DataFrame(shown)], 2):
        report = typed.load("t", frame, at=dt.date(2024, 1, day))[0]
        assert (report["rows"], report["added"], report["changed"], report["removed"]) == (3, 0, 0, 0)
    began = typed.history("t", 1)[0]["_valid_from"]
    assert began == dt.datetime(2023, 12, 31, 23, tzinfo=dt.UTC)
    assert [len(typed.show("t", at=at)) for at in (began - dt.timedelta(microseconds=1), began)] == [0, 3]


def test_a_query_keeps_its_numbers_and_repeated_names(typed):
    result = typed.query("SELECT sum(amount) AS n, count(*) AS n, CAST(0.5 AS REAL) AS half, NULL AS nothing "
                         "FROM his.t_current")
    assert result.columns == ("n", "n", "half", "nothing")
    assert list(result) == [(Decimal("-12.50"), 3, 0.5, None)]
    nothing = typed.query("SELECT id, seen FROM his.t_current WHERE id < 0")
    assert pa.table(nothing) == AS_ARROW.select(["id", "seen"])[:0]


def test_many_batches_keep_their_order_and_outlive_the_result(w):
    count = 140_000
    table = pa.table({"id": range(count), "odd": [None if i % 7 == 0 else i % 2 == 1 for i in range(count)],
                      "text": [None if i % 5 == 0 else "x" * (i % 19) for i in range(count)]})
    w.load("t", table, key="id")
    result = w.show("t")
    assert (len(result), result[-1], result[131_072]["id"]) == (count, (count - 1, True, "x" * 7), 131_072)
    assert list(map(dict, result)) == table.to_pylist()
    capsule, shared = result.__arrow_c_stream__(), pa.table(result)
    del result
    gc.collect()
    assert shared["id"].num_chunks > 1
    assert shared == table == pa.RecordBatchReader._import_from_c_capsule(capsule).read_all()


def test_a_row_is_a_tuple_with_names(typed):
    row = typed.show("t", limit=1)[0]
    assert (row[0], row["text"], row[:2], dict(row)["flag"]) == (1, "naïve", (1, "naïve"), True)
    assert pickle.loads(pickle.dumps(row))["token"] == TOKEN
    with pytest.raises(KeyError):
        row["other"]
    with pytest.raises(IndexError):
        typed.show("t")[3]


def test_a_result_prints_its_first_rows_with_text_as_text(w):
    w.load("t", pa.table({"id": range(1, 1201), "<i>": ["<script>\x1b[2J\n", None, "x" * 100] * 400}), key="id")
    result = w.show("t")
    lines = repr(result).splitlines()
    assert lines[:4] == ["id  <i>", "--  " + "-" * 60, " 1  <script>\\x1b[2J\\n", " 2  NULL"]
    assert lines[4].endswith("xx…")
    assert lines[22:] == ["the first 20 of 1,200 rows"]
    page = result._repr_html_()
    assert ("<th>&lt;i&gt;</th>" in page, "&lt;script&gt;" in page, "<script>" in page) == (True, True, False)
    assert page.count("<tr>") == 21


def test_a_stream_is_read_once_and_may_outlive_its_warehouse(db):
    with varve.open(db) as w:
        w.load("t", pa.table({"id": range(5000)}), key="id")
        stream, written = w.stream.show("t"), w.stream.history("t")
    reader = pa.RecordBatchReader.from_stream(stream)
    with pytest.raises(varve.UsageError, match="read or closed before"):
        list(stream)
    del stream, w
    gc.collect()
    assert reader.read_all()["id"].to_pylist() == list(range(5000))
    written.write_parquet(Path("t.parquet"))
    assert pq.read_metadata("t.parquet").num_rows == 5000


def test_a_stream_that_fails_half_way_raises(w):
    w.load("t", pa.table({"id": range(200_000), "v": [*["1"] * 199_999, "last"]}), key="id")
    query = "SELECT CAST(v AS INTEGER) FROM his.t"
    for read in (lambda: w.query(query), lambda: list(w.stream.query(query))):
        with pytest.raises(varve.Error, match="last"):
            read()
    with pytest.raises(Exception, match="last"):
        pa.table(w.stream.query(query))


def test_none_and_empty_text_are_two_keys(w):
    w.load("t", pa.table({"a": [1, 1, 1], "b": ["", None, "NULL"], "v": ["blank", "none", "word"]}), key=["a", "b"])
    found = [pa.table(w.history("t", 1, b))["v"].to_pylist() for b in ("", None, "NULL")]
    assert found == [["blank"], ["none"], ["word"]]
    w.erase("t", 1, "", yes=True)
    assert sorted(pa.table(w.show("t"))["v"].to_pylist()) == ["none", "word"]
