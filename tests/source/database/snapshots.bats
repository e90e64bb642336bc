#!/usr/bin/env bats
# A whole database is read in one snapshot, whatever its writers do meanwhile.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load ../../helpers
load ../../servers

setup_file() {
    start_postgresql
    start_mariadb
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    fresh_databases
}

teardown() {
    touch stop
    [[ -z ${WRITER-} ]] || wait "$WRITER"
}

# keep_writing CLIENT STATEMENTS: over and over in one session, until the test ends.
keep_writing() {
    until [[ -e stop ]]; do
        echo "$2"
        sleep 0.004
    done 3>&- | "$1" >/dev/null 3>&- &
    WRITER=$!
}

# Three accounts. Reading the second takes long enough for many transfers.
expect_balanced() {
    keep_writing "$1" "BEGIN; UPDATE a SET v = v - 3; UPDATE b SET v = v + 1; UPDATE c SET v = v + 2; COMMIT;"
    varve sync
    varve sync
    expect_query "SELECT count(DISTINCT a.v) AS states, min(a.v + b.v + c.v) AS low, max(a.v + b.v + c.v) AS high
        FROM his.a JOIN his.b_slow b USING (_valid_from) JOIN his.c USING (_valid_from)" 2,300,300
}

ACCOUNTS="CREATE TABLE a (id int PRIMARY KEY, v int); INSERT INTO a VALUES (1, 100);
    CREATE TABLE b AS SELECT * FROM a; CREATE TABLE c AS SELECT * FROM a"

@test "PostgreSQL: money that moves between three tables adds up at each sync" {
    postgresql_sql "$ACCOUNTS; CREATE VIEW b_slow AS SELECT b.* FROM b, pg_sleep(0.1)"
    write_database url "$SOURCE_URL"
    expect_balanced postgresql_session
}

@test "psqlODBC: money that moves between three tables adds up at each sync" {
    postgresql_sql "$ACCOUNTS; CREATE VIEW b_slow AS SELECT b.* FROM b, pg_sleep(0.1)"
    write_database odbc "$SOURCE_PSQLODBC"
    expect_balanced postgresql_session
}

@test "MariaDB: money that moves between three tables adds up at each sync" {
    mariadb_sql "$ACCOUNTS; CREATE VIEW b_slow AS SELECT * FROM b WHERE sleep(0.1) = 0"
    write_database odbc "$SOURCE_MARIADB;InitStmt=SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"
    expect_balanced mariadb_session
}

SLEEPING="SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
MARIADB_SLEEPING="SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'"
TABLE="CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'old')"

# during SQL_HELPER QUERY STATEMENTS: runs them as soon as QUERY finds something.
during() {
    { await "$1" "$2" && "$1" "$3"; } 3>&- &
    WRITER=$!
}

@test "PostgreSQL: a TRUNCATE or a REFRESH after the snapshot waits" {
    postgresql_sql "$TABLE; CREATE MATERIALIZED VIEW m AS TABLE t; CREATE VIEW a AS SELECT 1 AS id FROM pg_sleep(0.5)"
    write_database url "$SOURCE_URL"
    { await postgresql_sql "$SLEEPING" &&
        postgresql_sql "UPDATE t SET v = 'next'; REFRESH MATERIALIZED VIEW m"; } 3>&- &
    local refresher=$!
    during postgresql_sql "$SLEEPING" "TRUNCATE t; INSERT INTO t VALUES (1, 'new')"
    varve sync
    wait "$refresher"
    expect_query "SELECT t.v, m.v FROM his.t, his.m" old,old
}

@test "MariaDB: a TRUNCATE after the snapshot waits" {
    mariadb_sql "$TABLE; CREATE VIEW a AS SELECT sleep(0.5) AS id"
    write_database odbc "$SOURCE_MARIADB"
    during mariadb_sql "$MARIADB_SLEEPING" "TRUNCATE t; INSERT INTO t VALUES (1, 'new')"
    varve sync
    expect_query "SELECT v FROM his.t" old
}

@test "PostgreSQL: a refill under way is waited for, with the tables that it makes and drops" {
    postgresql_sql "$TABLE; CREATE TABLE gone (id int); CREATE TABLE first (id int)"
    write_database url "$SOURCE_URL"
    # Had varve kept its lock on `first` while it waited for t, this would be a deadlock.
    postgresql_sql "TRUNCATE t; SELECT pg_sleep(1.6); INSERT INTO t VALUES (1, 'new');
        DROP TABLE gone; TRUNCATE first; CREATE TABLE made AS TABLE t" 3>&- &
    WRITER=$!
    await postgresql_sql "$SLEEPING"
    varve sync
    expect_query "SELECT t.v, made.v FROM his.t, his.made" new,new
    expect_query "SELECT table_name FROM varve_meta.loads ORDER BY 1" first made t
}

@test "MariaDB: a table that is swapped while varve waits for it is read whole" {
    mariadb_sql "$TABLE; CREATE TABLE next LIKE t"
    write_database odbc "$SOURCE_MARIADB" t
    mariadb_sql "LOCK TABLES t WRITE, next WRITE; DO sleep(1.05); INSERT INTO next VALUES (1, 'new');
        DROP TABLE t; ALTER TABLE next RENAME t" 3>&- &
    WRITER=$!
    await mariadb_sql "$MARIADB_SLEEPING"
    varve sync
    expect_query "SELECT v FROM his.t" new
}

@test "PostgreSQL: what no lock could prevent fails the sync" {
    postgresql_sql "$TABLE; CREATE VIEW a AS SELECT 1 AS id FROM pg_sleep(0.5);
        CREATE FUNCTION f() RETURNS SETOF t STABLE LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE t; END';
        CREATE VIEW b AS SELECT * FROM f()"
    write_database url "$SOURCE_URL" "a, b"
    during postgresql_sql "$SLEEPING" "TRUNCATE t; INSERT INTO t VALUES (1, 'new')"
    try varve sync
    expect_status 1
    expect_stderr "db: public.b: public.t was truncated"
}

@test "Ctrl-C ends a sync and its query" {
    postgresql_sql "CREATE VIEW a AS SELECT 1 AS id FROM pg_sleep(60)"
    write_database url "$SOURCE_URL"
    expect_cancelled postgresql_sql "$SLEEPING" sync
    mariadb_sql "CREATE VIEW a AS SELECT sleep(60) AS id"
    write_database odbc "$SOURCE_MARIADB"
    expect_cancelled mariadb_sql "$MARIADB_SLEEPING" sync
}
