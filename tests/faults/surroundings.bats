#!/usr/bin/env bats
# A full disk, a read-only folder and a closed pipe.
# shellcheck disable=SC2154,SC2030,SC2031  # bats's `run` sets status, and each test is a subshell

load ../helpers

setup() {
    common_setup
    local day
    for day in 1 2; do
        { echo id,v && seq -f "%g,Quixote$day" 20000; } >"$day.csv"
    done
}

teardown() {
    [[ -z ${SERVER-} ]] || "$PROJECT_ROOT/scripts/postgres-server" stop "$SERVER"
    [[ -z ${DISK-} ]] || { umount --lazy "$DISK" && rmdir "$DISK"; }
}

# A real file system of its own, at $DISK.
mount_disk() {
    local folder
    folder=$(mktemp -d /tmp/varve-disk.XXXXXX)
    if ! mount -t tmpfs -o size=200m tmpfs "$folder" 2>/dev/null; then
        rmdir "$folder"
        skip "mounting a small disk takes root"
    fi
    DISK=$folder
}

# leave_room KILOBYTES
leave_room() {
    mount -o "remount,size=$(($(df -k --output=used "$DISK" | tail -n 1) + $1))k" "$DISK"
}

# Allows more and more room until the command succeeds. $old and $new are the counts of versions.
squeeze() {
    local old=$1 new=$2 room failures=0
    for room in 0 64 256 1024 4096 16384 100000; do
        leave_room "$room"
        try "${@:3}"
        leave_room 100000
        [[ $status -ne 0 ]] || break
        failures=$((failures + 1))
        expect_status 1
        expect_stderr "No space left on device"
        varve verify
        varve query "SELECT count(*) AS n FROM his.t" --format csv | grep -qxE "$old|$new"
    done
    expect_status 0
    ((failures > 0))
    expect_query "SELECT count(*) FROM his.t" "$new"
    varve verify
}

@test "a full disk loses nothing of a file, in a load or in an erasure" {
    only_on duckdb "it is about the embedded engine's file"
    mount_disk
    export VARVE_DB=$DISK/w.duckdb
    leave_room 4
    try varve load t 1.csv --key id --at 2024-01-01
    expect_status 1
    expect_equal "$(ls -A "$DISK")" ""
    leave_room 100000
    varve load t 1.csv --key id --at 2024-01-01
    VARVE_SIEVE=4096 squeeze 20000 40000 varve load t 2.csv --at 2024-01-02
    squeeze 40000 39998 varve erase t 5 --yes
}

# Kills the command at each step, until that leaves its commit in DuckDB's log.
kill_after_commit() {
    local steps
    for ((steps = 1; steps < 200; steps++)); do
        VARVE_FAULT=$steps:kill try "$@"
        [[ $status -eq 137 && ! -s warehouse.duckdb.wal ]] || break
    done
    expect_status 137
}

@test "a reader opens the file after a load with a new column was killed in or after its commit" {
    only_on duckdb "it is about the embedded engine's log"
    write_lines varve.yml "tables: {t: {key: [id], persist: true, bad_rows: reject}}"
    write_lines 1.csv id,v 1,a 2,a
    write_lines 2.csv id,v,w 1,b,x 2,a,y short
    varve load t 1.csv --at 2024-01-01
    kill_after_commit varve load t 2.csv --at 2024-01-02
    cp warehouse.duckdb torn.duckdb
    head -c -100 warehouse.duckdb.wal >torn.duckdb.wal
    expect_query "SELECT count(w) FROM his.t" 2
    varve verify
    export VARVE_DB=torn.duckdb
    expect_query "SELECT count(*) FROM his.t" 2
    varve verify
}

@test "a block that a kill has torn gets a hint, and the manual's steps mend it" {
    only_on duckdb "it is about the embedded engine's file"
    write_lines 1.csv id,v 1,a 2,a
    write_lines 2.csv id,v 1,b 2,a
    varve load t 1.csv --key id --at 2024-01-01
    varve load u 1.csv --key id --at 2024-01-01
    kill_after_commit varve load t 2.csv --at 2024-01-02
    mkdir killed
    cp warehouse.duckdb warehouse.duckdb.wal killed
    varve load u 1.csv --at 2024-01-01 # a repeat, which only folds the log in
    [[ ! -e warehouse.duckdb.wal ]]
    local page mended=0 pages=$(($(wc -c <killed/warehouse.duckdb) / 4096))
    # Three pages of headers come first, and a block has sixteen.
    for ((page = 3; page < pages; page += 16)); do
        cp killed/warehouse.duckdb torn.duckdb
        cp killed/warehouse.duckdb.wal torn.duckdb.wal
        dd if=warehouse.duckdb of=torn.duckdb bs=4096 skip="$page" seek="$page" count=1 conv=notrunc status=none
        try varve verify --db torn.duckdb
        [[ $status -ne 0 ]] || continue
        expect_stderr "at location $((page * 4096))" "A torn DuckDB file"
        [[ $stderr =~ computed\ checksum\ ([0-9]+) ]]
        python3 -c "f = open('torn.duckdb', 'r+b'); f.seek($page * 4096); f.write((${BASH_REMATCH[1]}).to_bytes(8, 'little'))"
        varve copy --db torn.duckdb --to "whole$page.duckdb"
        varve verify --db "whole$page.duckdb"
        VARVE_DB=whole$page.duckdb expect_versions 1,a,1,2 1,b,2, 2,a,1,
        mended=$((mended + 1))
    done
    ((mended > 0))
}

@test "a file whose creation was cut off is made anew, and other small files are left alone" {
    only_on duckdb "it is about the embedded engine's file"
    local size
    for size in 0 4096 8192; do
        varve load t 1.csv --key id --at 2024-01-01
        truncate -s "$size" warehouse.duckdb
        try_unwritten varve show t
        expect_stderr "there is no warehouse"
    done
    echo "some notes of mine" >warehouse.duckdb
    try_unwritten varve load t 1.csv --key id
    expect_status 1
}

@test "a server's full disk loses nothing" {
    only_on postgres "it starts a PostgreSQL server"
    mount_disk
    SERVER=$DISK/server
    # A full log would stop the server, which run.py's restarts cover.
    "$PROJECT_ROOT/scripts/postgres-server" start "$SERVER" -c log_min_messages=panic -c log_min_error_statement=panic -c wal_level=minimal -c max_wal_senders=0
    VARVE_DB=$("$PROJECT_ROOT/scripts/postgres-server" fresh "$SERVER")
    varve load t 1.csv --key id --at 2024-01-01
    psql -Xq "postgresql://admin@/postgres?host=$SERVER" -c "SELECT pg_switch_wal()" -c "CHECKPOINT"
    squeeze 20000 40000 varve load t 2.csv --at 2024-01-02
}

@test "a limit on the size of files loses nothing" {
    only_on duckdb "it is about the embedded engine's file"
    varve load t 1.csv --key id --at 2024-01-01
    try bash -c "ulimit -f 64 && varve load t 2.csv --at 2024-01-02"
    expect_status 1
    expect_stderr "File too large"
    expect_query "SELECT count(*) FROM his.t" 20000
    varve load t 2.csv --at 2024-01-02
    varve verify
}

@test "a read-only folder can be read, and refuses a write with the cause" {
    only_on duckdb "it is about the embedded engine's file"
    mount_disk
    export VARVE_DB=$DISK/w.duckdb
    varve load t 1.csv --key id --at 2024-01-01
    mount -o remount,ro "$DISK"
    local words
    for words in "load t 2.csv" "erase t 1 --yes" "undo t" "load t 1.csv --key id --db $DISK/new.duckdb"; do
        # shellcheck disable=SC2086
        try varve $words
        expect_status 1
        expect_stderr "Read-only file system" hint:
    done
    expect_query "SELECT count(*) FROM his.t" 20000
    varve verify
}

@test "a closed pipe ends the output quietly, and a load still lands whole" {
    mkfifo pipe
    # shellcheck disable=SC2094
    exec 5<>pipe 6>pipe 5<&-
    varve load t 1.csv --key id --at 2024-01-01 >&6 2>&6
    varve show t --format csv >&6 2>said
    exec 6>&-
    expect_equal "$(<said)" ""
    expect_query "SELECT count(*) FROM his.t" 20000
    varve verify
}
