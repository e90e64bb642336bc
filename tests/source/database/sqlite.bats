#!/usr/bin/env bats
# Database sources through an ODBC driver that varve knows nothing of. SQLite's describes a column by
# its declared type and gives whatever is stored, so it shows what other drivers do.

load ../../helpers
load ../../servers

setup() {
    common_setup
    ODBC="Driver=SQLite3;Database=$PWD/source.db"
}

sqlite_sql() {
    python3 -c 'import sqlite3, sys; sqlite3.connect("source.db").executescript(sys.argv[1])' "$1"
}

# declare_v TYPE: for the column v of the source just written.
declare_v() {
    echo "    columns: {v: {type: '$1'}}" >>varve.yml
}

@test "a number that the driver describes as a float keeps every digit" {
    sqlite_sql "CREATE TABLE t (id int, v numeric, sized float(38), real real);
        INSERT INTO t VALUES (1, 9007199254740993, 2.0, 0.5)"
    write_source odbc "$ODBC" "SELECT * FROM t"
    varve load t
    try varve show t --format jsonl
    expect_rows '{"id":1,"v":"9007199254740993","sized":"2","real":0.5}'
}

@test "a column that is declared exact keeps every digit, whatever the driver calls it" {
    write_source odbc "$ODBC" "SELECT 1 AS id, 2.0 AS v UNION ALL SELECT 2, 9007199254740993"
    declare_v "decimal(38,0)"
    varve load t
    expect_query "SELECT v FROM his.t ORDER BY id" 2 9007199254740993
}

@test "a watermark that no double holds misses no row" {
    sqlite_sql "CREATE TABLE t (id int, n numeric); INSERT INTO t VALUES (1, 1), (2, 90071992547409930)"
    write_source odbc "$ODBC" "SELECT * FROM t" n
    varve load t
    sqlite_sql "INSERT INTO t VALUES (3, 90071992547409931)"
    varve load t
    expect_query 'SELECT row_count, added FROM varve_meta.loads ORDER BY load_id' 2,2 2,1
}

@test "a comma in a number is its decimal mark" {
    sqlite_sql "CREATE TABLE t (id int, v numeric, whole int, word text);
        INSERT INTO t VALUES (1, '1,234', '1,234', '1,234')"
    write_source odbc "$ODBC" "SELECT id, v, word FROM t"
    declare_v "decimal(9,3)"
    varve load t
    expect_query "SELECT v, word FROM his.t" '1.234,"1,234"'
    empty_warehouse
    write_source odbc "$ODBC" "SELECT id, whole FROM t"
    try_refused varve load t
    expect_stderr "is not an integer"
}

@test "an instant needs its offset" {
    sqlite_sql "CREATE TABLE t (id int, v timestamptz); INSERT INTO t VALUES (1, '2024-01-01 12:00:00')"
    write_source odbc "$ODBC" "SELECT * FROM t"
    try_refused varve load t
    expect_stderr "without its offset"
    sqlite_sql "UPDATE t SET v = '2024-01-01 12:00:00-02:00'"
    varve load t --time-zone Asia/Tokyo
    expect_query "SELECT v FROM his.t" "2024-01-01 14:00:00"
}
