#!/usr/bin/env bats
# The Trino client on a real cluster: values, users' queries, retries and cancelling.

load ../helpers
load trino

@test "values have the text that DuckDB gives them" {
    local query="SELECT CAST('-9223372036854775808' AS bigint) AS \"Least\", 'a' || chr(0) || '😀' AS t,
        CAST('-0.000000015' AS decimal(38,10)) AS small, CAST(0 AS decimal(20,9)) AS zero,
        CAST('0.1' AS double) AS d, CAST('1e23' AS double) AS e, CAST('-0.0' AS double) AS minus,
        CAST('NaN' AS double) AS nan, CAST('-Infinity' AS double) AS low, from_hex('00ff') AS b,
        DATE '0001-01-01' AS first_day, TIMESTAMP '1969-12-31 23:59:59.000010' AS early,
        CAST('2024-01-01 01:00:00.5+05:30' AS timestamp with time zone) AS zoned,
        true AS yes, '' AS empty, CAST(NULL AS bigint) AS missing, ARRAY[1, NULL] AS list"
    try trino_probe "$URL" query "$query;"
    expect_rows "$(trino_probe "$URL" duckdb "$query")"
    expect_stdout "Least:integer|" "|a@😀|-0.0000000150|0.000000000|" "|2023-12-31 19:30:00.5|"
}

@test "rows, maps and named zones are converted" {
    try trino_probe "$URL" query "SELECT CAST(ROW(1.50, 'a\"') AS ROW(x decimal(3,2), y varchar)) AS r,
        map(ARRAY['k'], ARRAY[X'ff']) AS m, TIMESTAMP '2024-07-01 02:00:00 Europe/Oslo' AS t"
    expect_rows "r:json|m:json|t:timestamp" '{"x":1.50,"y":"a\""}|{"k":"ff"}|2024-07-01 00:00:00'
}

@test "a result of many pages comes whole, over one connection, and never from another address" {
    start_proxy none
    trino_probe "$PROXIED" query "SELECT a * 1000 + b AS n, lpad('', 100, 'x') AS filler
        FROM UNNEST(sequence(0, 49)) AS s (a), UNNEST(sequence(0, 999)) AS t (b)" >rows
    expect_equal "$(tail -n +2 rows | cut -d '|' -f 1 | sort -n | cksum)" "$(seq 0 49999 | cksum)"
    [[ $(grep -c ^GET proxy.log) -ge 4 ]]
    expect_equal "$(tail -n +2 proxy.log | cut -d ' ' -f 3 | sort -u | wc -l)" 1
}

@test "a user's query cannot write" {
    local query
    trino_probe "$URL" run "CREATE SCHEMA probe"
    for query in "DROP SCHEMA probe" "/* SELECT */ DROP SCHEMA probe" $'-- x\rDROP SCHEMA probe --\nSELECT 1' \
        "EXPLAIN ANALYZE CREATE TABLE probe.t AS SELECT 1 AS a" "SELECT 1; DROP SCHEMA probe" \
        "explain/**/analyze verbose CREATE TABLE probe.t AS (SELECT 1 AS a)" "SELECT nothing" ""; do
        try trino_probe "$URL" query "$query"
        expect_status 2
    done
    try trino_probe "$URL" query $'-- a comment\nSHOW TABLES FROM probe'
    expect_rows "Table:text"
}

@test "a write survives each passing fault, and happens once" {
    trino_probe "$URL" run "CREATE SCHEMA probe" run "CREATE TABLE probe.t (a bigint)"
    start_proxy 502 mute cut drop cut 503 504 429
    try trino_probe "$PROXIED" run "INSERT INTO probe.t VALUES 1, 2" query "SELECT count(*) AS n FROM probe.t"
    expect_rows 2 n:integer 2
    expect_equal "$(tail -n +2 proxy.log | grep -vc none)" 8
}

@test "a lasting fault is reported, and only a passing kind is retried" {
    start_proxy --always 503
    try varve --db "$PROXIED?retry=1" log
    expect_status 1
    expect_stderr "HTTP 503" "hint: run the command again later"
    [[ $(grep -c ^POST proxy.log) -ge 2 ]]

    start_proxy --always 429
    try trino_probe "$PROXIED?retry=2" run "SELECT 1"
    expect_stderr "HTTP 429"
    [[ $(grep -c ^POST proxy.log) -le 3 ]] # Retry-After is one second

    start_proxy --always 500
    try trino_probe "$PROXIED" run "SELECT 1"
    expect_stderr "HTTP 500"
    expect_equal "$(grep -c ^POST proxy.log)" 1

    start_proxy --always 307
    try trino_probe "$PROXIED" run "SELECT 1"
    expect_stderr "redirects are not followed"
}

@test "a refused connection and an unknown catalog are explained" {
    start_proxy none
    stop_proxy
    try varve --db "${PROXIED/test@/test:hunter2@}" log
    expect_status 1
    expect_stderr "cannot connect to Trino at https://127.0.0.1:" "hint:"
    refute_stderr hunter2

    try varve --db "${URL}_not" log
    expect_status 1
    expect_stderr "${CATALOG}_not" "hint: check the catalog's name"
}

state_is() {
    trino_probe "$URL" query "SELECT coalesce(error_code, state) AS s FROM system.runtime.queries
        WHERE query LIKE '/* $1 */%'" | grep -qx "$2"
}

@test "an interrupt cancels the query on the cluster" {
    local mark=endless$RANDOM$RANDOM
    trino_probe "$URL" run "/* $mark */ SELECT sum(a * b % 7 + c) FROM UNNEST(sequence(1, 9999)) AS r (a),
        UNNEST(sequence(1, 9999)) AS s (b), UNNEST(sequence(1, 9999)) AS t (c)" 2>errors 3>&- &
    local pid=$!
    await state_is "$mark" RUNNING
    kill "$pid"
    wait "$pid" || true
    grep -q interrupted errors
    await state_is "$mark" USER_CANCELED
}
