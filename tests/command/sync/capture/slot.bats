#!/usr/bin/env bats
# The slot and the publication of `capture: log`: their rights, their life, and following them.
# shellcheck disable=SC2154  # bats sets stderr

load log

@test "the first sync warns of its slot, status shows it, and --release drops it" {
    try_unwritten varve sync --dry-run
    expect_status 0
    expect_left 0 0
    sync 0
    expect_stderr "made the replication slot varve_db_" "fill its disk" "--release db"
    expect_left 1 1
    try varve status
    expect_status 0
    expect_stdout "of log"
    model
    sync 0
    expect_stderr "goes on filling"
    run -1 varve status
    sync 0 --release db
    expect_left 0 0
    varve status
}

@test "each missing right is refused with the statements that give it" {
    source_sql "CREATE ROLE \"a pp\"; CREATE ROLE weak LOGIN PASSWORD '$SERVER_PASSWORD'; ALTER TABLE t OWNER TO \"a pp\";
        GRANT USAGE ON SCHEMA public TO weak; GRANT SELECT ON t TO weak"
    URL=${URL/reader/weak} captured
    for wanted in "ALTER ROLE weak REPLICATION;" 'GRANT "a pp" TO weak;'; do
        sync 3
        expect_stderr "$wanted"
        expect_left 0 0
        source_sql "$(grep -E '^ +(ALTER|GRANT)' <<<"$stderr")"
    done
    sync 0
    expect_left 1 1
}

@test "a first sync that fails at any step leaves no slot" {
    captured "tables: {t: {columns: {v: {type: integer}}}}"
    sync 3
    expect_left 0 0
    captured
    local step=1
    while ! VARVE_FAULT=$step varve sync 2>errors; do
        grep -q "error:" errors
        [[ $(varve log --format csv | wc -l) -le 1 ]] || break
        expect_left 0 0
        step=$((step + ${VARVE_TEST_STRIDE:-9}))
    done
    ((step > 20))
    expect_left 1 1
}

# leave_open NAME STATEMENT: a transaction that lasts until COMMIT PREPARED.
leave_open() {
    commits BEGIN "$2" "PREPARE TRANSACTION '$1'"
}

waiters_for() {
    source_sql "SELECT pid FROM pg_locks JOIN pg_prepared_xacts ON transaction = transactionid
        WHERE NOT granted AND gid = '$1'"
}

# first_sync_around STATEMENT: it commits between the server's first two steps in making a slot.
first_sync_around() {
    source_sql "CREATE TABLE x.busy (id int)"
    leave_open first "INSERT INTO x.busy VALUES (1)"
    varve sync 3>&- &
    FOLLOWER=$!
    await waiters_for first
    leave_open second "INSERT INTO x.busy VALUES (2)"
    commits "$1" "COMMIT PREPARED 'first'"
    await waiters_for second
    leave_open third "INSERT INTO t VALUES (3, 'c')"
    commits "COMMIT PREPARED 'second'" "COMMIT PREPARED 'third'"
    wait "$FOLLOWER"
}

@test "a table that is truncated while the slot is made can be followed" {
    first_sync_around "TRUNCATE t"
    commits "INSERT INTO t VALUES (4, 'd')"
    sync 0
    expect_story t "id, v" 3,c,true 4,d,true
}

@test "a column that is added while the slot is made has its values" {
    first_sync_around "ALTER TABLE t ADD w text"
    commits "UPDATE t SET w = 'new' WHERE id = 1"
    sync 0
    expect_story t "id, v, w" 1,a,,false 1,a,new,true 2,b,,true 3,c,,true
}

@test "a lost slot is told, and a snapshot stands in" {
    sync 0
    commits "UPDATE t SET v = 'missed' WHERE id = 1" "UPDATE t SET v = 'c' WHERE id = 1" \
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
    run -1 varve status
    expect_stdout "is lost"
    sync 0
    expect_stderr "its slot is gone" "a snapshot stands in"
    commits "DELETE FROM t WHERE id = 2"
    sync 0
    expect_story t id,v 1,a,false 1,c,true 2,b,false
}

@test "a copy takes nothing from the original's slot" {
    sync 0
    second_warehouse
    varve copy --to "$SECOND_DB"
    commits "UPDATE t SET v = 'c' WHERE id = 1" "UPDATE t SET v = 'd' WHERE id = 1"
    sync 0 --db "$SECOND_DB"
    expect_left 2 2
    VARVE_DB=$SECOND_DB expect_story t id,v 1,a,false 1,d,true 2,b,true
    sync 0
    expect_story t id,v 1,a,false 1,c,false 1,d,true 2,b,true
}

@test "nor does a copied file, and a restored one takes a snapshot" {
    only_on duckdb "it copies the file"
    sync 0
    cp warehouse.duckdb backup.duckdb
    cp warehouse.duckdb trial.duckdb
    commits "UPDATE t SET v = 'c' WHERE id = 1"
    sync 0 --db trial.duckdb
    expect_stderr "this warehouse is a copy"
    sync 0
    refute_stderr snapshot
    mv backup.duckdb warehouse.duckdb
    sync 0
    expect_stderr "its slot is ahead"
    expect_story t id,v 1,a,false 1,c,true 2,b,true
    expect_left 2 2
}

@test "the warehouse may be the source's own database" {
    only_on duckdb "it brings its own warehouse"
    export VARVE_DB="postgresql://admin@/postgres?host=$SERVERS/postgresql"
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1" "CREATE TABLE u (id int PRIMARY KEY)"
    sync 0
    expect_story t id,v 1,a,false 1,c,true 2,b,true
    source_sql "DROP SCHEMA his, varve_store, varve_meta CASCADE"
}

follow() {
    env --default-signal=INT varve sync --follow 2>followed.txt 3>&- &
    FOLLOWER=$!
    await grep "following the log" followed.txt
}

shows() {
    varve query "$1" --format jsonl 2>/dev/null
}

@test "--follow shows commits and new tables to readers, until it is interrupted" {
    follow
    commits "UPDATE t SET v = 'c' WHERE id = 1"
    await shows "SELECT 1 FROM his.t WHERE v = 'c'"
    commits "CREATE TABLE u (id int PRIMARY KEY)" "INSERT INTO u VALUES (1)"
    await shows "SELECT 1 FROM his.u"
    kill -INT "$FOLLOWER"
    wait "$FOLLOWER" || expect_equal $? 130
    commits "UPDATE t SET v = 'd' WHERE id = 1"
    sync 0
    expect_story t id,v 1,a,false 1,c,false 1,d,true 2,b,true
}

@test "--follow ends at a refusal, and needs a source with a log" {
    local code=0
    follow
    commits "ALTER TABLE t DROP v"
    wait "$FOLLOWER" || code=$?
    expect_equal "$code" 3
    grep retired followed.txt
    model
    sync 2 --follow
    expect_stderr "capture: log"
}
