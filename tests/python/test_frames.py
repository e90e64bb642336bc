"""A frame loads as the same data in Parquet does."""

import datetime as dt
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import varve
from every_type import TYPES, make_table

DAY = "2024-01-01"


def history(w, table):
    return pa.table(w.history(table)).drop_columns(["_load", "_source"])


def expect_same_as_parquet(w, frame, write, **options):
    write("same.parquet")
    for table, data in (("filed", "same.parquet"), ("framed", frame)):
        w.load(table, data, key="id", at=DAY, **options)
    filed, framed = history(w, "filed"), history(w, "framed")
    assert framed.schema == filed.schema
    assert [name for name in filed.column_names if framed[name] != filed[name]] == []
    assert len(framed) == pq.read_metadata("same.parquet").num_rows - len(w.errors("filed"))


def expect_same_table(w, table, frame=None, **options):
    expect_same_as_parquet(w, table if frame is None else frame, lambda path: pq.write_table(table, path), **options)


def declare(columns):
    Path("varve.yml").write_text("tables:\n" + "".join(f"  {table}: {{key: id, columns: {{{columns}}}}}\n"
                                                       for table in ("filed", "framed")))


def test_every_type_gives_the_values_and_hashes_of_parquet(w):
    expect_same_table(w, make_table(400))


def test_local_times_are_read_in_the_zone_and_instants_are_not(w):
    expect_same_table(w, make_table(400, names=[name for name in TYPES if "time" in name]), time_zone="Europe/Oslo")


def test_every_type_has_the_same_spelling_in_a_text_column(w):
    declare(", ".join(f'"{name}": {{type: text}}' for name in TYPES))
    expect_same_table(w, make_table(200))


def test_slices_and_batches_of_any_size_give_the_same_rows(w):
    pieces = [make_table(2600, seed).slice(start, length)
              for seed, (start, length) in enumerate([(3, 2500), (0, 0), (77, 1), (2051, 300)])]
    table = pa.concat_tables(pieces).drop_columns("id")
    table = table.append_column("id", pa.array(range(len(table))))
    expect_same_table(w, table)


def test_runs_give_the_values_that_they_stand_for(w):
    table = make_table(3000, names=["boolean", "string", "null"])
    runs = pa.table({name: pc.run_end_encode(table[name]) for name in table.column_names})
    expect_same_table(w, table.slice(5), runs.slice(5))


def test_one_large_batch_keeps_its_order_and_its_nested_values(w):
    names = [name for name in TYPES if name.startswith(("struct", "list", "dict", "map", "bool"))]
    large = pa.concat_tables([make_table(1001, names=names)] * 12).combine_chunks().drop_columns("id")
    expect_same_table(w, large.append_column("id", pa.array(range(len(large)))))


def test_a_polars_frame_is_as_its_own_parquet(w):
    lacking = ("uuid", "json", "decimal256", "list_view", "list_of_numbers")
    frame = pl.DataFrame(make_table(300, names=[name for name in TYPES if name not in lacking]))
    frame = frame.with_columns(enum=pl.lit("b").cast(pl.Enum(["a", "b"])))[7:]
    expect_same_as_parquet(w, frame, frame.write_parquet)


def test_a_pandas_frame_is_as_its_own_parquet(w):
    frame = pd.DataFrame({
        "id": [1, 2, 3], "name": ["a", None, ""], "price": [0.1, float("nan"), 3.0],
        "count": pd.array([1, None, 3], dtype="Int64"), "kind": pd.Categorical(["x", "y", None]),
        "seen": pd.to_datetime(["2024-01-01 09:00", None, "1960-01-01 00:00"]).as_unit("ns"),
        "sent": pd.to_datetime(["2024-06-01"] * 3).tz_localize("Europe/Oslo"), "wait": pd.to_timedelta([1, 2, 3], "s"),
        "day": [dt.date(2024, 1, 1)] * 3, "tags": [["a"], [], None]})
    expect_same_as_parquet(w, frame, frame.to_parquet)


def test_the_index_of_pandas_is_a_column_only_if_it_has_a_name_of_its_own(w):
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "v": list("abcd")}).iloc[[3, 0, 1]]
    for number, variant in enumerate([frame, frame.set_index("id"), frame.set_index("id", drop=False)]):
        w.load(f"t{number}", variant, key="id")
        assert list(map(dict, w.show(f"t{number}"))) == [{"id": 1, "v": "a"}, {"id": 2, "v": "b"}, {"id": 4, "v": "d"}]


def test_values_are_converted_to_the_declared_types_and_taken_from_within(w):
    declare('int32: {type: double}, int16: {type: "decimal(9,2)"}, decimal_9_2: {type: "decimal(20,2)"}, '
            'decimal_4_0: {type: integer}, date32: {type: timestamp}, uint32: {type: timestamp, format: epoch_s}, '
            'int8: {nulls: ["0"]}, deep: {from: struct_of_structs.a.b.x}, first: {from: list.0}, in: {from: json.a.0}')
    names = ["int32", "int16", "decimal_9_2", "decimal_4_0", "date32", "uint32", "int8", "struct_of_structs", "list",
             "json", "binary", "float64"]
    expect_same_table(w, make_table(200, names=names), trim=True)


def test_bad_rows_have_the_reasons_and_records_of_parquet(w):
    columns = {"id": [1, 2, 3, 4, 5, 6, None, 8], "x": [float("nan"), float("-inf"), *[1e15] * 6],
               "text": ["a", "b", "nul\0", *"defgh"], "raw": [b"", b"\0\xff"] * 4,
               "fine": pa.array([0, 0, 0, 1500, 0, 0, 0, 1000], pa.timestamp("ns")),
               "day": pa.array([0, 0, 0, 0, 3_000_000, 0, 0, 0], pa.date32()),
               "far": pa.array([0, 0, 0, 0, 0, 3 * 10**17, 0, 0], pa.timestamp("us", "UTC"))}
    expect_same_table(w, pa.table(columns), bad_rows="reject")
    filed, framed = ([(row["_line"], row["_reason"], row["_record"]) for row in w.errors(table)]
                     for table in ("filed", "framed"))
    assert framed == filed
    assert [line for line, _, _ in framed] == [1, 2, 3, 4, 5, 6, 7]


def test_nan_is_null_only_if_that_is_asked_for(w):
    frame = pl.DataFrame({"id": [1, 2], "x": [float("nan"), 0.5]})
    with pytest.raises(varve.Refused, match="--nulls 'nan'"):
        w.load("t", frame, key="id")
    w.load("t", frame, key="id", nulls="nan")
    assert list(w.show("t")) == [(1, None), (2, 0.5)]


def test_the_same_rows_in_other_batches_are_a_repeat_and_other_rows_are_not(w):
    table = pa.table({"id": range(5000), "v": map(str, range(5000))})
    w.load("t", table, key="id", at=DAY)
    again = w.load("t", pa.RecordBatchReader.from_batches(table.schema, table.to_batches(7)), at=DAY)
    assert again[0]["load"] == 1
    assert "loaded before" in again.notices[0].message
    assert w.load("t", table.take([1, 0, *range(2, 5000)]), at=DAY)[0]["load"] == 2


def test_appending_a_frame_again_without_a_time_adds_nothing(w):
    for _ in range(2):
        w.load("t", pl.DataFrame({"v": [1, 1, 2]}), mode="append")
    assert len(w.show("t")) == 3


def failing_stream():
    def batches():
        yield pa.record_batch({"id": range(40_000)})
        raise ConnectionError("the source hung up")
    return pa.RecordBatchReader.from_batches(pa.schema({"id": pa.int64()}), batches())


def not_utf8():
    return pa.table({"id": [1], "v": pa.array([b"caf\xe9"]).cast(pa.string(), safe=False)})


def too_deep():
    kind = pa.int8()
    for _ in range(101):
        kind = pa.list_(kind)
    return pa.table({"id": [1], "v": pa.nulls(1, kind)})


@pytest.mark.parametrize(("make", "kind", "words"), [
    (failing_stream, varve.Failure, "the source hung up"),
    (not_utf8, varve.Refused, "UTF-8"),
    (too_deep, varve.Refused, "nested over 100 deep"),
    (pl.DataFrame, varve.Refused, "has no columns"),
    (lambda: pl.Series([1]), varve.UsageError, "not of rows"),
    (lambda: pl.LazyFrame({"id": [1]}), varve.UsageError, "collect()"),
    (lambda: {"id": [1]}, varve.UsageError, "neither files nor a frame"),
    (list, varve.UsageError, "the list of files is empty"),
    (lambda: pa.chunked_array([[{"id": 1}, None]]), varve.Refused, "NULL as a whole"),
    (lambda: pa.table([[1], [2]], names=["id", "ID"]), varve.Refused, "are both column"),
    (lambda: pa.table({"id": [1], "v": pa.nulls(1, pa.decimal256(50, 0))}), varve.Refused, '"v" is a decimal of more'),
    (lambda: pl.DataFrame({"id": [1], "v": pl.Series([1], dtype=pl.Int128)}), varve.Refused, '"v" has a type that'),
    (lambda: pa.table({f"c{i}": [1] for i in range(2001)}), varve.Refused, "the limit is 2,000"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_cannot_be_loaded_names_its_cause_and_writes_nothing(w, db, make, kind, words):
    with pytest.raises(kind) as caught:
        w.load("t", make(), key="id")
    assert words in str(caught.value)
    assert caught.value.hint
    assert not Path(db).exists()


@pytest.mark.parametrize("options", [{"at": "name"}, {"query": "SELECT 1 AS id"}, {"envelope": "debezium"}], ids=str)
def test_options_that_need_a_file_are_refused_for_a_frame(w, options):
    with pytest.raises(varve.UsageError, match="frame"):
        w.load("t", pl.DataFrame({"id": [1]}), key="id", **options)
