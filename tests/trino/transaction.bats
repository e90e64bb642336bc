#!/usr/bin/env bats
# Transactions on Trino. Most tests drive the engine through transaction_console.c, which can stop
# at an exact statement.
#
# shellcheck disable=SC2154  # bats's `run` sets status, output and stderr

load ../helpers

setup_file() {
    build_target transaction_console
}

teardown() {
    [[ -z ${writer-} ]] || kill -KILL "$writer" 2>/dev/null || true
}

STORED=varve_store.t__versions
ADD_TWO="INSERT INTO $STORED VALUES 2"
OBJECTS="SELECT table_schema || '.' || table_name FROM information_schema.tables
         WHERE table_schema NOT IN ('information_schema', 'system') ORDER BY 1"

# A stored table with the row 1, and the view his.t on it.
seed() {
    engine_sql "CREATE SCHEMA varve_store" "CREATE SCHEMA his" \
        "CREATE TABLE $STORED AS SELECT 1 AS a" \
        "CREATE VIEW ${STORED}_gate AS SELECT * FROM $STORED" \
        "CREATE VIEW his.t AS SELECT a FROM ${STORED}_gate"
}

# expect_shown ROWS: what any SQL client sees in the view.
expect_shown() {
    expect_equal "$(engine_sql "SELECT * FROM his.t ORDER BY 1" | xargs)" "$1"
}

expect_only_seeded_objects() {
    expect_equal "$(engine_sql "$OBJECTS" | xargs)" "his.t $STORED ${STORED}_gate"
}

start_writer() {
    transaction_console write 0 "$@" >writer.log 2>&1 3>&- &
    writer=$!
}

await_pause() {
    until [[ -e paused ]]; do
        kill -0 "$writer" || fail_test "the writer ended:" "$(<writer.log)" || return
        sleep 0.2
    done
}

@test "a rollback undoes every kind of statement" {
    seed
    try transaction_console write 0 BEGIN WORK "$ADD_TWO" \
        "ALTER TABLE $STORED ADD COLUMN b varchar" \
        "CREATE OR REPLACE TABLE $STORED AS SELECT CAST(a AS varchar) AS a, b FROM $STORED" \
        "CREATE OR REPLACE VIEW his.t AS SELECT a, b FROM $STORED" \
        "SELECT * FROM his.t" REVEAL "SELECT * FROM his.t ORDER BY 1" \
        "DROP VIEW his.t" "DROP TABLE $STORED" "CREATE TABLE $STORED (c date)" ROLLBACK
    expect_status 0
    expect_rows "1," "1," "2,"
    expect_equal "$stderr" ""
    expect_equal "$(engine_sql "SELECT a + 1, * FROM $STORED")" 2,1
    expect_shown 1
    expect_only_seeded_objects
}

@test "readers see a write whole or not at all, and a second writer is told to wait" {
    seed
    start_writer BEGIN "$ADD_TWO" PAUSE "INSERT INTO $STORED VALUES 3" COMMIT
    await_pause
    expect_shown 1
    expect_equal "$(transaction_console read 0 "SELECT * FROM $STORED")" 1
    try transaction_console write 0 BEGIN
    expect_status 1
    expect_stderr "is locked by process $writer" "--wait"
    rm paused
    wait "$writer"
    expect_shown "1 2 3"
    expect_only_seeded_objects
}

@test "the next command rolls back a write that was killed before or after its rows were shown" {
    seed
    try transaction_console write 0 BEGIN WORK "$ADD_TWO" KILL
    expect_status 137
    expect_shown 1
    try transaction_console write 0 BEGIN "INSERT INTO $STORED VALUES 3" REVEAL KILL
    expect_stderr "rolled back"
    expect_shown "1 3"
    try transaction_console read 0 "SELECT * FROM $STORED"
    expect_stderr "rolled back"
    expect_rows 1
    expect_shown 1
    expect_only_seeded_objects
}

@test "writers that race for a killed one's lock undo its work once, and take turns" {
    local pids=() n
    seed
    start_writer BEGIN "INSERT INTO $STORED VALUES 9" PAUSE
    await_pause
    for n in 1 2; do
        transaction_console write 600 BEGIN "INSERT INTO $STORED SELECT max(a) + 1 FROM $STORED" \
            COMMIT 2>"$n.log" 3>&- &
        pids+=($!)
    done
    expect_equal "$(transaction_console read 0 "SELECT * FROM $STORED")" 1
    kill -KILL "$writer"
    wait "$writer" || true
    for n in "${pids[@]}"; do
        wait "$n" || fail_test "$(cat ./*.log)"
    done
    expect_shown "1 2 3"
    expect_equal "$(cat ./*.log | grep -c "rolled back")" 1
    grep -q "waiting up to 600 s for another writer" ./*.log
}

@test "a stalled writer loses the lock, and can no longer commit" {
    seed
    VARVE_TRINO_LEASE=15 start_writer BEGIN "$ADD_TWO" PAUSE COMMIT
    await_pause
    kill -STOP "$writer"
    transaction_console write 600 BEGIN "INSERT INTO $STORED VALUES 3" COMMIT
    rm paused
    kill -CONT "$writer"
    wait "$writer" || status=$?
    expect_status 1
    grep -q "not renewed in time" writer.log
    expect_shown "1 3"
    expect_only_seeded_objects
}

@test "a statement that outlives its writer is ended" {
    local running="SELECT count(*) FROM system.runtime.queries
                   WHERE state = 'RUNNING' AND query LIKE 'INSERT%endless_$$%'"
    seed
    start_writer BEGIN "INSERT INTO $STORED SELECT CAST(max(x * y * z) % 7 AS integer) AS endless_$$
        FROM UNNEST(sequence(1, 9999)) a(x), UNNEST(sequence(1, 9999)) b(y),
             UNNEST(sequence(1, 9999)) c(z)"
    until [[ $(engine_sql "$running") == 1 ]]; do
        kill -0 "$writer" && sleep 0.5
        [[ ! -s writer.log ]]
    done
    kill -KILL "$writer"
    wait "$writer" || true
    transaction_console write 0 BEGIN COMMIT
    expect_equal "$(engine_sql "$running")" 0
    expect_shown 1
}

@test "an added column is there for readers and for the next write" {
    seed
    transaction_console write 0 BEGIN "ALTER TABLE $STORED ADD COLUMN b varchar" \
        "CREATE OR REPLACE VIEW his.t AS SELECT a, b FROM $STORED" COMMIT
    expect_equal "$(transaction_console read 0 "SELECT a, b FROM $STORED")" "1,"
    try transaction_console rehearse 0 BEGIN "DELETE FROM $STORED" REVEAL \
        "SELECT a, b FROM his.t" ROLLBACK
    expect_rows "1,"
}

@test "a statement that cannot be undone is not run, and a failed CREATE drops nothing" {
    engine_sql "CREATE SCHEMA mine" "CREATE TABLE mine.t (a bigint)"
    try transaction_console write 0 BEGIN "ALTER TABLE mine.t RENAME TO mine.u"
    expect_stderr "could not undo"
    try transaction_console write 0 BEGIN "CREATE SCHEMA IF NOT EXISTS mine" \
        "CREATE TABLE mine.t (b date)"
    expect_stderr "already exists"
    expect_equal "$(engine_sql "$OBJECTS")" mine.t
}

@test "a refused first load leaves no schema" {
    write_lines t.csv id,v 1,a 1,b
    try_refused varve load t t.csv --key id --at 2024-01-01
    expect_equal "$(engine_sql "SELECT count(*) FROM information_schema.schemata
                                WHERE schema_name NOT IN ('information_schema', 'system')")" 0
}
