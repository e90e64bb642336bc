#!/usr/bin/env bats
# Database sources through libpq, and what all sources share.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load ../../helpers
load ../../servers

setup_file() {
    start_postgresql -c timezone=America/New_York
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    URL='postgresql://reader:${SERVER_PASSWORD}@/postgres?host=${SERVERS}/postgresql'
    postgresql_sql "SET client_min_messages = error; DROP TABLE IF EXISTS t;
        CREATE TABLE t (id int, v text, n int); INSERT INTO t VALUES (1, 'a', 9), (2, 'b', 10)"
}

expect_load() {
    try varve load t --format json "${@:2}"
    expect_status 0
    expect_query "SELECT mode, row_count FROM varve_meta.loads ORDER BY load_id DESC LIMIT 1" "$1"
}

@test "a source without a watermark is a full delivery, and a line is a row number" {
    write_source url "$URL" "SELECT id, v FROM t ORDER BY id;"
    varve load t --at 2024-01-01
    expect_query "SELECT id, _line FROM his.t ORDER BY id" 1,1 2,2
    postgresql_sql "UPDATE t SET v = 'c' WHERE id = 1; DELETE FROM t WHERE id = 2"
    varve load t --at 2024-01-02
    expect_versions 1,a,1,2 1,c,2, 2,b,1,2
}

@test "values keep their types and every digit, whatever the session's settings" {
    write_source url "$URL" "SELECT 1 AS id, '' AS empty, NULL::text AS nothing, 'é😀' AS word, \
true AS flag, 1.50::numeric(5,2) AS price, 0.1234567890123456789012345678901234567890123 AS wide, \
0.1::float8 + 0.2 AS sum, date '2024-03-04' AS day, timestamptz '2024-01-01 12:00+02' AS instant, \
timestamp '2024-01-01 12:00' AS wall, '\\x00ff'::bytea AS bytes, '{\"a\": 1}'::jsonb AS doc"
    PGTZ=Asia/Tokyo PGDATESTYLE=German PGCLIENTENCODING=LATIN1 PGOPTIONS="-c extra_float_digits=-3" \
        varve load t --time-zone Europe/Oslo
    expect_query 'SELECT "empty", "nothing", word, flag, price, wide FROM his.t' \
        '"",,é😀,true,1.50,0.1234567890123456789012345678901234567890123'
    [[ $(varve model) == *"decimal(5,2)"* ]]
    expect_query "SELECT sum, day, instant, wall, bytes FROM his.t" \
        "0.30000000000000004,2024-03-04,2024-01-01 10:00:00,2024-01-01 11:00:00,00ff"
}

@test "a query runs in the database's zone, as in psql" {
    local query="SELECT 1 AS id, (timestamptz '2024-01-02 03:00Z')::date AS v"
    write_source url "$URL" "$query"
    varve load t --at 2024-01-01
    expect_equal "$(postgresql_sql "$query")" "1|2024-01-01"
    write_source url "$URL&options=-cTimeZone%3DUTC" "$query"
    varve load t --at 2024-01-02
    expect_versions 1,2024-01-01,1,2 1,2024-01-02,2,
}

@test "an instant is the same in every zone, as a time and as text" {
    write_source url "$URL" "SELECT row_number() OVER () AS id, v, v AS word FROM unnest(CAST(ARRAY[\
'0001-01-01 00:00Z', '1880-02-29 23:00:00.25Z', '9999-12-31 23:59:59.999999Z'] AS timestamptz[])) v"
    echo "    columns: {word: {type: text}}" >>varve.yml
    varve load t
    PGTZ=Asia/Kolkata varve load t
    expect_query "SELECT v, word FROM his.t ORDER BY id" "0001-01-01 00:00:00,0001-01-01 00:00:00+00" \
        "1880-02-29 23:00:00.25,1880-02-29 23:00:00.25+00" \
        "9999-12-31 23:59:59.999999,9999-12-31 23:59:59.999999+00"
}

@test "a watermark is an instant, also in the hour that comes twice" {
    postgresql_sql "ALTER TABLE t ADD at timestamptz; UPDATE t SET at = timestamptz '2024-11-03 05:20Z' + id * interval '5 min'"
    write_source url "$URL" "TABLE t" at
    expect_load delta,2
    expect_query "SELECT watermark FROM varve_meta.loads" "at >= 2024-11-03 05:30:00+00"
    postgresql_sql "INSERT INTO t VALUES (3, 'c', 0, '2024-11-03 06:10Z')"
    expect_load delta,2
    expect_load delta,1
}

@test "zeros at the end of an unconstrained numeric are no change" {
    postgresql_sql "ALTER TABLE t ALTER v TYPE numeric USING CASE id WHEN 1 THEN 1.50 ELSE 100.0 END"
    write_source url "$URL" "SELECT id, v FROM t"
    varve load t --at 2024-01-01
    postgresql_sql "UPDATE t SET v = CASE id WHEN 1 THEN 1.5 ELSE 100 END"
    varve load t --at 2024-01-02
    expect_versions 1,1.5,1, 2,100,1,
}

@test "variables fill a whole URL or its parts, and an empty one does not pick another database" {
    write_source url '${WHERE}?host=${SERVERS}/postgresql&password=${SERVER_PASSWORD}' "TABLE t"
    WHERE=postgresql://reader@/postgres expect_load full,2
    refute_password s3cr
    write_source url 'postgresql://admin@/${NAME}?host=${SERVERS}/postgresql' "TABLE t"
    NAME='' try_unwritten varve load t
    expect_status 2
    expect_stderr "NAME is empty" "hint:"
}

@test "a result of many blocks arrives whole" {
    write_source url "$URL" "SELECT g AS id, repeat('x', 50) AS v FROM generate_series(1, 20000) g"
    varve load t
    expect_query "SELECT count(*) AS n, count(*) FILTER (WHERE id = _line) AS in_place FROM his.t" 20000,20000
}

@test "a watermark asks only for newer rows, by number, and undo winds it back" {
    write_source url "$URL" "SELECT * FROM t -- all of it" N
    expect_load delta,2
    postgresql_sql "INSERT INTO t VALUES (3, 'c', 11), (4, 'd', 100)"
    expect_load delta,3
    varve undo t
    expect_load delta,3
    expect_load delta,1
    postgresql_sql "DELETE FROM t WHERE id = 4"
    expect_load delta,0
    expect_query "SELECT count(*) FROM his.t_current" 4
    expect_load full,3 --mode full
    expect_load delta,1
}

@test "a replacement reads what the replaced load read" {
    write_source url "$URL" "SELECT id, v, to_timestamp(n + 0.5) AS at FROM t" at
    expect_load delta,2
    expect_load delta,2 --replaces 1
    expect_load delta,1
}

@test "a rejected row holds the watermark until it is mended" {
    write_source url "$URL" "SELECT * FROM t" n
    postgresql_sql "INSERT INTO t VALUES (NULL, 'keyless', 5)"
    try_refused varve load t
    expect_stderr "the source of t, line 3"
    expect_load delta,3 --bad-rows reject
    expect_stderr "the watermark stays"
    postgresql_sql "UPDATE t SET id = 3 WHERE id IS NULL"
    expect_load delta,3
    expect_load delta,1
}

@test "a watermark that is NULL is warned of, and one that is missing stops the load" {
    write_source url "$URL" "SELECT * FROM t" changed
    try_unwritten varve load t
    expect_status 2
    expect_stderr 'does not return the watermark "changed"'
    write_source url "$URL" "SELECT id, nullif(n, 9) AS n FROM t" n
    expect_load delta,2
    expect_stderr "is NULL in 1 of the rows"
}

@test "a written password is used, but neither stored nor printed" {
    write_source url "postgresql://reader:s3cr%40t%2F;}x@/postgres?host=$SERVERS/postgresql" "TABLE t"
    local command
    for command in "apply --dry-run" "load t" "load t" model "log --format csv" "history t"; do
        # shellcheck disable=SC2086
        try varve $command
        expect_status 0
        refute_password s3cr
    done
    rm varve.yml
    try_unwritten varve load t
    expect_status 2
    expect_stderr "password is not kept"
}

@test "another connection needs no apply, and another query does" {
    write_source url "$URL" "TABLE t"
    varve load t
    write_source url "$URL&application_name=other" "TABLE t"
    expect_load full,2
    write_source url "$URL" "SELECT * FROM t WHERE id = 1"
    try_unwritten varve load t
    expect_status 2
    expect_stderr "varve apply"
}

@test "a failure to connect says why, hides the password and writes nothing" {
    write_source url "$URL" "TABLE t"
    SERVER_PASSWORD=wr0ng try_unwritten varve load t
    expect_status 1
    expect_stderr "cannot connect" "password authentication failed"
    refute_password wr0ng
    SERVERS=$PWD try_unwritten varve load t
    expect_status 1
    expect_stderr "cannot connect"
    try_unwritten env -u SERVER_PASSWORD varve load t
    expect_status 2
    expect_stderr "SERVER_PASSWORD is not set"
    write_source url "postgresql://reader:wr0ng%zz@/postgres?host=$SERVERS/postgresql" "TABLE t"
    try_unwritten varve load t
    expect_status 2
    refute_password wr0ng
}

@test "a bad query, or one that writes, changes nothing on either side" {
    write_source url "$URL" "SELECT * FROM absent"
    try_unwritten varve load t
    expect_status 1
    expect_stderr "the query failed" '"absent" does not exist'
    write_source url "$URL" "DELETE FROM t RETURNING *"
    try_unwritten varve load t
    expect_stderr "read-only"
    expect_equal "$(postgresql_sql "SELECT count(*) FROM t")" 2
}

@test "a connection lost in the middle loads nothing" {
    write_source url "$URL" "SELECT g AS id, CASE WHEN g = 9000 THEN \
pg_terminate_backend(pg_backend_pid()) END AS v FROM generate_series(1, 10000) g"
    try_unwritten varve load t
    expect_status 1
    expect_stderr "broke off"
}

@test "import reads a history from the source" {
    write_source url "$URL" "SELECT 1 AS id, v, timestamp '2024-01-01' + (id - 1) * interval '1 day' \
AS dbt_valid_from, CASE id WHEN 1 THEN timestamp '2024-01-02' END AS dbt_valid_to FROM t"
    varve import t --style dbt
    expect_versions 1,a,1,2 1,b,2,
}

@test "mistakes in the setting are usage errors that show no password" {
    try_unwritten varve load t
    expect_status 2
    expect_stderr "has no source"
    local source
    for source in '"postgresql://u:s3cr@h"' '{url: "mysql://u:s3cr@h", query: q}' \
        '{url: "postgresql://u:s3cr@h"}' '{odbc: ["PWD=s3cr"], query: q}'; do
        write_lines varve.yml "tables:" "  t:" "    source: $source"
        try_unwritten varve apply
        expect_status 2
        refute_password s3cr
    done
}

@test "nulls, trim, counts since 1970 and finer times apply to a source, and its hints name no file" {
    write_source url "$URL" "SELECT id, CASE id WHEN 1 THEN ' NA' ELSE ' b ' END AS v, n, \
1704067200000 + n AS ms, '2024-01-01 23:59:59.9999999' AS fine FROM t ORDER BY id"
    echo "    columns: {ms: {type: timestamp, format: epoch_ms}, fine: {type: timestamp}}" >>varve.yml
    try_refused varve load t
    expect_stderr "the source of t, line 1" "mend the rows at their source" "finer_times: cut"
    refute_stderr file
    refute_stderr .sql
    echo "    read: {nulls: [NA, 9], trim: true, finer_times: cut, skip_footer: 1}" >>varve.yml
    varve load t
    expect_query "SELECT id, v, n, ms, fine FROM his.t ORDER BY id" \
        "1,,,2024-01-01 00:00:00.009,2024-01-01 23:59:59.999999" \
        "2,b,10,2024-01-01 00:00:00.01,2024-01-01 23:59:59.999999"
}

@test "a watermark that counts since 1970 is given back as the count" {
    write_source url "$URL" "SELECT id, v, 1704067200000 + n AS ms FROM t" ms
    echo "    columns: {ms: {type: timestamp, format: epoch_ms}}" >>varve.yml
    expect_load delta,2
    postgresql_sql "INSERT INTO t VALUES (3, 'c', 11)"
    expect_load delta,2
    expect_load delta,1
}

@test "a watermark goes on when its column is retired" {
    write_source url "$URL" "SELECT * FROM t" n
    expect_load delta,2
    echo "    columns: {n: {retired: true}}" >>varve.yml
    varve apply
    postgresql_sql "INSERT INTO t VALUES (3, 'c', 11)"
    expect_load delta,2
    expect_load delta,1
    expect_query "SELECT id, n FROM his.t ORDER BY id" 1,9 2,10 3,
}

@test "a value that means NULL does not become the watermark" {
    postgresql_sql "INSERT INTO t VALUES (3, 'c', 9999)"
    write_source url "$URL" "SELECT * FROM t" n
    echo "    read: {nulls: [9999]}" >>varve.yml
    expect_load delta,3
    postgresql_sql "INSERT INTO t VALUES (4, 'd', 11)"
    varve load t
    expect_query "SELECT id, n FROM his.t ORDER BY id" 1,9 2,10 3, 4,11
}

@test "what would fail at the second load fails at the first" {
    local query
    for query in "SELECT id, to_json(n) AS n FROM t" "SELECT id, t AS n FROM (SELECT id FROM t) t" \
        "SELECT id, n FROM t; -- done" "SHOW work_mem"; do
        write_source url "$URL" "$query" n
        try_unwritten varve load t
        expect_status 1
        expect_stderr "valid as a subquery"
    done
}

@test "lookback asks from the watermark less its span, and needs a time" {
    local kind type highest inside outside
    for kind in "timestamptz|2024-11-03 07:30Z|2024-11-03 05:30Z|2024-11-03 05:29:59Z" \
        "date|2024-03-01|2024-02-29|2024-02-28" "bigint|1704067200|1704060000|1704059999"; do
        IFS='|' read -r type highest inside outside <<<"$kind"
        empty_warehouse
        postgresql_sql "DROP TABLE t; CREATE TABLE t (id int, n $type); INSERT INTO t VALUES (1, '$highest')"
        write_source url "$URL" "TABLE t" n
        echo "      lookback: 2 hours" >>varve.yml
        if [[ $type == bigint ]]; then
            try_unwritten varve load t
            expect_status 2
            expect_stderr "no date or time"
            echo "    columns: {n: {type: timestamp, format: epoch_s}}" >>varve.yml
        fi
        varve load t
        postgresql_sql "INSERT INTO t VALUES (2, '$inside'), (3, '$outside')"
        varve load t
        expect_query "SELECT id FROM his.t ORDER BY id" 1 2
    done
}

@test "a large result is sieved, and a row keeps its number" {
    postgresql_sql "INSERT INTO t SELECT g, repeat('x', 50), NULL FROM generate_series(3, 20000) g"
    write_source url "$URL" "SELECT id, v, n FROM t ORDER BY id"
    varve load t --at 2024-01-01
    postgresql_sql "DELETE FROM t WHERE id = 3; UPDATE t SET v = NULL WHERE id = 15000; UPDATE t SET v = '' WHERE id = 9"
    VARVE_TRACE=1 try varve load t --at 2024-01-02
    expect_stderr sieve/prior
    postgresql_sql "UPDATE t SET v = NULL WHERE id = 9"
    varve load t --at 2024-01-03
    expect_query "SELECT id, v, _line FROM his.t WHERE _load > 1 ORDER BY _load, id" '9,"",8' 15000,,14999 9,,8
}
