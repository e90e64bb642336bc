#!/usr/bin/env bats
# With the same column types, the format of a delivery leaves no trace in the history.

load ../helpers

COLUMN_NAMES="id, s, m, d, b, day, moment, bytes, doc"

setup() {
    common_setup
    cat >varve.yml <<'END'
tables:
  t:
    key: id
    columns:
      id: {type: "integer"}
      s: {type: "text"}
      m: {type: "decimal(20,3)"}
      d: {type: "double"}
      b: {type: "boolean"}
      day: {type: "date"}
      moment: {type: "timestamp"}
      bytes: {type: "binary"}
      doc: {type: "json"}
END
    cat >a.csv <<'END'
id,s,m,d,b,day,moment,bytes,doc
1,"Zoë ""Z"",
\ 😀",12345678901234567.125,0.30000000000000004,true,2024-02-29,2024-03-04 05:06:07.000008,00ff,"{""a"":[1.50],""b"":null}"
9223372036854775807, 007 ,-0.5,1e-300,false,0001-01-01,1969-12-31 23:59:59,7f,"""12"""
-3,,,,,,,,
END
    varve load t a.csv --at 2024-01-01
}

# expect_same_history WAREHOUSE
expect_same_history() {
    local query="SELECT $COLUMN_NAMES, _hash, _valid_from, _valid_to, _version FROM his.t ORDER BY id"
    try varve query "$query" --format csv
    expect_stdout Zoë
    expect_rows "$(varve query "$query" --format csv --db "$1")"
}

@test "JSON as another program writes it gives the same values and hashes" {
    cat >a.json <<'END'
[{"id": -3, "s": null, "m": null, "d": null, "b": null, "day": null, "moment": null, "bytes": null},
 {"doc": {"b": null, "a": [1.50]}, "id": 1, "s": "Zo\u00eb \"Z\",\n\\ \ud83d\ude00",
  "m": 12345678901234567.125, "d": 3.0000000000000004e-1, "b": true, "day": "2024-02-29",
  "moment": "2024-03-04T06:06:07.000008+01:00", "bytes": "00FF"},
 {"id": 9223372036854775807, "s": " 007 ", "m": -0.500, "d": 1E-300, "b": false,
  "day": "0001-01-01", "moment": "1969-12-31T23:59:59Z", "bytes": "7f", "doc": "12"}]
END
    second_warehouse
    varve load t a.json --at 2024-01-01 --db "$SECOND_DB"
    expect_same_history "$SECOND_DB"
}

@test "a server holds the same values and hashes as DuckDB, for every type" {
    only_on postgres trino "DuckDB is the yardstick"
    varve load t a.csv --at 2024-01-01 --db embedded.duckdb
    expect_same_history embedded.duckdb
    varve verify
}

@test "varve's own output gives the same history, and loads back with no change" {
    local format day=10 doc="CAST(doc AS json)"
    [[ $ENGINE != trino ]] || doc="json_parse(doc)"
    for format in csv json jsonl parquet; do
        varve query "SELECT ${COLUMN_NAMES%doc}$doc AS doc FROM his.t" \
            --format "$format" --output "out.$format"
        second_warehouse
        varve load t "out.$format" --at 2024-01-01 --db "$SECOND_DB"
        expect_same_history "$SECOND_DB"
        varve load t "out.$format" --at "2024-01-$((day++))"
        expect_query "SELECT count(*) AS n, count(_valid_to) AS closed FROM his.t" 3,0
    done
}

@test "what show prints loads back with no change" {
    local format day=10
    for format in csv json jsonl parquet; do
        varve show t --format "$format" --output "out.$format"
        varve load t "out.$format" --at "2024-01-$((day++))"
        expect_query "SELECT count(*) AS n, count(_valid_to) AS closed FROM his.t" 3,0
    done
}
