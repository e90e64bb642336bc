#!/usr/bin/env bats
# Database sources through unixODBC, against a PostgreSQL in a zone with summer time.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load ../../helpers
load ../../servers

setup_file() {
    start_postgresql -c timezone=Europe/Amsterdam
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    ODBC='Driver=PostgreSQL Unicode;Servername=${SERVERS}/postgresql;Port=5432;Database=postgres;UID=admin'
    # Debian's entry for the driver leaves a log in /tmp for each connection.
    export ODBCSYSINI=$BATS_TEST_TMPDIR
    write_lines "$ODBCSYSINI/odbcinst.ini" "[PostgreSQL Unicode]" Driver=psqlodbcw.so
    postgresql_sql "SET client_min_messages = error; DROP TABLE IF EXISTS t"
}

@test "instants stay instants, also in the hour that comes twice, and the query has the database's zone" {
    postgresql_sql "CREATE TABLE t (id int, at timestamptz); INSERT INTO t VALUES
        (1, '2024-10-27 00:30:00.5+00'), (2, '2024-10-27 01:30:00.5+00'), (3, '2024-01-01 23:30+00'), (4, NULL)"
    write_source odbc "$ODBC" 'SELECT *, at::date AS "the ""day", at::timestamp AS wall FROM t ORDER BY id DESC'
    varve load t --time-zone +09:00
    expect_query 'SELECT id, "at", "the ""day", wall FROM his.t ORDER BY _line' 4,,, \
        "3,2024-01-01 23:30:00,2024-01-02,2024-01-01 15:30:00" \
        "2,2024-10-27 01:30:00.5,2024-10-27,2024-10-26 17:30:00.5" \
        "1,2024-10-27 00:30:00.5,2024-10-27,2024-10-26 17:30:00.5"
}

@test "the driver and libpq make the same history" {
    postgresql_sql "CREATE TABLE t AS SELECT 1 AS id, timestamptz '9999-12-31 23:59:59+00' AS never,
        1.50 AS short, 123456789012345678901234567890.123456789 AS long, 1.50::numeric(5,2) AS price,
        0.1::float8 + 0.2 AS sum, date '2024-03-04' AS day, '\\x00ff'::bytea AS bytes"
    write_source odbc "$ODBC;NumericAs=8" "TABLE t"
    varve load t --at 2024-01-01
    write_source url 'postgresql://admin@/postgres?host=${SERVERS}/postgresql' "TABLE t"
    varve load t --at 2024-01-02
    expect_query "SELECT never, short, long, price, sum, day, bytes FROM his.t" \
        "9999-12-31 23:59:59,1.5,123456789012345678901234567890.123456789,1.50,0.30000000000000004,2024-03-04,00ff"
}

@test "money keeps every digit" {
    write_source odbc "$ODBC" "SELECT 1 AS id, 1234567890123456.78::money AS v"
    varve load t
    expect_query "SELECT v FROM his.t" 1234567890123456.78
}

@test "a time that no column holds is a bad row, not another time" {
    local value
    for value in "timestamptz 'infinity'" "timestamp 'infinity'" "date '0044-03-15 BC'"; do
        write_source odbc "$ODBC" "SELECT 1 AS id, $value AS v"
        try_refused varve load t
        expect_stderr "line 1"
    done
}

@test "a watermark of each type asks only for newer rows" {
    local kind type first second third
    for kind in "timestamptz|2024-10-27 00:20Z|2024-10-27 00:30:00.5Z|2024-10-27 01:10Z" \
        "timestamp|2024-01-01|2024-01-01 00:00:00.5|2024-01-01 00:00:00.6" \
        "date|2024-01-01|2024-01-02|2024-01-03" "bigint|9|9007199254740995|9007199254740996" \
        "numeric|9.50|100000000000000000000.50|100000000000000000000.51" "text|a|b|c" \
        "bytea|\x0009|\x00ff|\x0100"; do
        IFS='|' read -r type first second third <<<"$kind"
        empty_warehouse
        postgresql_sql "CREATE TABLE t (id int, n $type); INSERT INTO t VALUES (1, '$first'), (2, '$second')"
        write_source odbc "$ODBC" "SELECT * FROM t;" n
        varve load t
        postgresql_sql "INSERT INTO t VALUES (3, '$third')"
        varve load t
        expect_query 'SELECT row_count, added FROM varve_meta.loads ORDER BY load_id' 2,2 2,1
        postgresql_sql "DROP TABLE t"
    done
}

@test "a watermark that was stored without an offset is in the database's zone" {
    postgresql_sql "CREATE TABLE t (id int, n timestamptz);
        INSERT INTO t VALUES (1, '2024-01-01 09:59Z'), (2, '2024-01-01 10:00Z')"
    write_source odbc "$ODBC" "SELECT * FROM t" n
    varve load t
    engine_sql "UPDATE varve_meta.loads SET watermark = 'n >= 2024-01-01 11:00:00'"
    postgresql_sql "INSERT INTO t VALUES (3, '2024-01-01 10:01Z')"
    varve load t
    expect_query 'SELECT row_count, watermark FROM varve_meta.loads WHERE load_id = 2' \
        "2,n >= 2024-01-01 10:01:00+00"
}

@test "the query cannot write" {
    postgresql_sql "CREATE TABLE t (id serial)"
    write_source odbc "$ODBC" "SELECT nextval('t_id_seq') AS id"
    try_unwritten varve load t
    expect_status 1
    expect_stderr "read-only"
}

@test "Ctrl-C cancels a running query, on the server too" {
    write_source odbc "$ODBC" "SELECT 1 AS id FROM pg_sleep(60)"
    expect_cancelled postgresql_sql "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'" load t
}
