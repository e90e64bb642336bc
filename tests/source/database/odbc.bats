#!/usr/bin/env bats
# Database sources through unixODBC, against MariaDB.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load ../../helpers
load ../../servers

setup_file() {
    start_mariadb
    mariadb_sql "USE mysql; $(mariadb-tzinfo-to-sql /usr/share/zoneinfo/Europe/Oslo Europe/Oslo)"
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    ODBC='Driver=MariaDB Unicode;Socket=${SERVERS}/mariadb/socket;Database=shop;UID=reader;PWD=${SERVER_PASSWORD}'
    mariadb_sql "DROP TABLE IF EXISTS t"
}

@test "values keep their types, and long ones arrive whole" {
    mariadb_sql "CREATE TABLE t (id int, blank text, nothing text, wörd varchar(9), flag bit(1),
            price decimal(5,2), wide decimal(50,38), total double, single float, big bigint unsigned,
            day date, instant timestamp(6), wall datetime, bytes longblob, essay longtext)
            CHARSET utf8mb4;
        INSERT INTO t VALUES (1, '', NULL, 'é😀', 1, 1.5, 1e-38, 0.1e0 + 0.2e0, 0.1,
            18446744073709551615, '2024-03-04', '2024-01-01 15:00:00.000001', '2024-01-01 12:00',
            repeat(x'00ff', 70000), concat('a', repeat('😀', 70000)))"
    write_source odbc "$ODBC" "SELECT * FROM t"
    varve load t --time-zone Europe/Oslo
    expect_query "SELECT blank = '', nothing IS NULL, wörd, flag, price, wide, big FROM his.t" \
        "true,true,é😀,true,1.50,0.$(printf '%038d' 1),18446744073709551615"
    expect_query "SELECT total, single, day, instant, wall FROM his.t" \
        "0.30000000000000004,0.1,2024-03-04,2024-01-01 10:00:00.000001,2024-01-01 11:00:00"
    expect_query "SELECT hex(bytes) = repeat('00FF', 70000), essay = 'a' || repeat('😀', 70000)
        FROM his.t" true,true
}

@test "a watermark of each type asks only for newer rows" {
    local kind type first second third
    for kind in "bigint|9|9007199254740993|9007199254740994" "decimal(6,2)|9.5|10.25|10.26" \
        "datetime(6)|'2024-01-01'|'2024-01-01 00:00:00.5'|'2024-01-01 00:00:00.6'" \
        "timestamp(6)|'2024-01-01'|'2024-01-01 00:00:00.5'|'2024-01-01 00:00:00.6'" \
        "date|'2024-01-01'|'2024-01-02'|'2024-01-03'" "varbinary(2)|x'0009'|x'00ff'|x'0100'" \
        "time|'-01:00'|'100:00'|'100:01'" "varchar(9) CHARSET utf8mb4|'a'|'bé''s'|'c'"; do
        IFS='|' read -r type first second third <<<"$kind"
        rm -f warehouse.duckdb*
        mariadb_sql "CREATE OR REPLACE TABLE t (id int, n $type);
            INSERT INTO t VALUES (1, $first), (2, $second)"
        write_source odbc "$ODBC" "SELECT * FROM t;" n
        varve load t
        mariadb_sql "INSERT INTO t VALUES (3, $third)"
        varve load t
        expect_query 'SELECT row_count, added FROM varve_meta.loads ORDER BY load_id' 2,2 2,1
    done
}

# Two rows that clocks in Oslo show as 02:30, an hour apart.
fill_autumn() {
    mariadb_sql "SET time_zone = '+00:00'; CREATE TABLE t (id int, n timestamp(1) NULL);
        INSERT INTO t VALUES (1, '2024-10-27 00:30:00.5'), (2, '2024-10-27 01:30:00.5')"
    ODBC+=';InitStmt=SET time_zone="Europe/Oslo"'
}

@test "a query runs in the database's zone and in its order, and a TIMESTAMP stays an instant" {
    fill_autumn
    mariadb_sql "SET time_zone = '+00:00'; INSERT INTO t VALUES (3, '2024-01-01 23:30'), (4, NULL)"
    write_source odbc "$ODBC" "SELECT id, n, DATE(n) AS day FROM t ORDER BY id DESC"
    varve load t --time-zone Asia/Tokyo
    expect_query "SELECT id, n, day FROM his.t ORDER BY _line" 4,, "3,2024-01-01 23:30:00,2024-01-02" \
        "2,2024-10-27 01:30:00.5,2024-10-27" "1,2024-10-27 00:30:00.5,2024-10-27"
}

@test "the watermark of a TIMESTAMP is in UTC, and misses no row in the hour that comes twice" {
    fill_autumn
    mariadb_sql "DELETE FROM t WHERE id = 2"
    write_source odbc "$ODBC" "SELECT * FROM t" n
    varve load t
    mariadb_sql "SET time_zone = '+00:00'; INSERT INTO t VALUES (2, '2024-10-27 01:10'), (3, '2024-10-27 00:30')"
    varve load t
    expect_query 'SELECT row_count, watermark FROM varve_meta.loads ORDER BY load_id' \
        "1,n >= 2024-10-27 00:30:00.5" "2,n >= 2024-10-27 01:10:00.0"
}

@test "a delta keeps the query's order" {
    mariadb_sql "CREATE TABLE t (id int, v text, n int); INSERT INTO t VALUES (1, 'a', 1)"
    write_source odbc "$ODBC" "SELECT * FROM t ORDER BY n" n
    varve load t --at 2024-01-01
    mariadb_sql "INSERT INTO t VALUES (1, 'c', 3), (1, 'b', 2)"
    varve load t --at 2024-01-02 --duplicates last
    expect_versions 1,a,1,2 1,c,2,
}

@test "a TIMESTAMP from a procedure needs a session in UTC" {
    fill_autumn
    mariadb_sql "CREATE OR REPLACE PROCEDURE p() SELECT * FROM t"
    write_source odbc "$ODBC" "CALL p()"
    try_refused varve load t
    expect_stderr "without its offset" InitStmt
    write_source odbc "${ODBC/Europe\/Oslo/+00:00}" "CALL p()"
    varve load t --time-zone Asia/Tokyo
    expect_query "SELECT n FROM his.t ORDER BY id" "2024-10-27 00:30:00.5" "2024-10-27 01:30:00.5"
}

@test "the zero TIMESTAMP does not become 1970" {
    mariadb_sql "CREATE TABLE t (id int, n timestamp NULL); INSERT INTO t VALUES (1, 0)"
    write_source odbc "$ODBC" "SELECT * FROM t"
    try_refused varve load t
    expect_stderr 0000-00-00
}

@test "a written password is neither stored nor printed" {
    write_source odbc "${ODBC%PWD=*}PWD={s3cr@t/;}}x}" "SELECT 1 AS id"
    varve load t
    try varve model
    expect_stdout "PWD=***"
    refute_password s3cr
    refute_password "}x"
}

@test "a wrong password, a bad query and a write each fail and load nothing" {
    mariadb_sql "CREATE TABLE t AS SELECT 1 AS id"
    write_source odbc "$ODBC" "SELECT * FROM absent"
    SERVER_PASSWORD=wr0ng try_unwritten varve load t
    expect_status 1
    expect_stderr "cannot connect" "Access denied"
    refute_password wr0ng
    try_unwritten varve load t
    expect_stderr "the query failed" "absent"
    write_source odbc "$ODBC" "DELETE FROM t RETURNING id"
    try_unwritten varve load t
    expect_stderr "READ ONLY"
}

@test "a connection lost in the middle loads nothing" {
    write_source odbc "$ODBC" "SELECT seq AS id, sleep(if(seq = 9000, 60, 0)) FROM seq_1_to_10000"
    local find="SELECT id FROM information_schema.processlist WHERE state = 'User sleep'
        AND user = 'reader'"
    (
        for _ in {1..300}; do
            session=$(mariadb_sql "$find")
            [[ -z $session ]] || break
            sleep 0.1
        done
        mariadb_sql "KILL CONNECTION $session"
    ) 3>&- &
    try_unwritten varve load t
    expect_status 1
    expect_stderr "broke off"
}

@test "nulls make a zero date NULL, trim drops padding, and the hint names no file" {
    mariadb_sql "CREATE TABLE t (id int, v varchar(9), day date, s bigint);
        INSERT INTO t VALUES (1, ' a ', '0000-00-00', 1704067200), (2, 'NA', '2024-03-04', NULL)"
    write_source odbc "$ODBC" "SELECT id, v, CAST(day AS char) AS day, s FROM t ORDER BY id"
    echo "    columns: {day: {type: date}, s: {type: timestamp, format: epoch_s}}" >>varve.yml
    try_refused varve load t
    expect_stderr "mend the rows at their source" "--nulls '0000-00-00'"
    refute_stderr file
    varve load t --nulls 0000-00-00,NA --trim
    expect_query "SELECT id, v, day, s FROM his.t ORDER BY id" "1,a,,2024-01-01 00:00:00" 2,,2024-03-04,
}

@test "lookback on a TIMESTAMP counts in UTC" {
    fill_autumn
    write_source odbc "$ODBC" "SELECT * FROM t" n
    echo "      lookback: 30 minutes" >>varve.yml
    varve load t
    mariadb_sql "SET time_zone = '+00:00'; INSERT INTO t VALUES (3, '2024-10-27 01:00:00.5'), (4, '2024-10-27 01:00:00.4')"
    varve load t
    expect_query "SELECT id FROM his.t ORDER BY id" 1 2 3
}

@test "Ctrl-C cancels a running query, on the server too" {
    write_source odbc "$ODBC" "SELECT sleep(60) AS id"
    expect_cancelled mariadb_sql "SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'" load t
}
