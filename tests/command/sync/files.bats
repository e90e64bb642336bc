#!/usr/bin/env bats
# `varve sync` on a local drop folder. tests/property/drops.py mixes these events at random.

load ../../helpers

# model AT [SETTINGS [FILES]]
model() {
    mkdir -p drop
    echo "tables: {t: {key: [id], ${2:+$2, }source: {files: '${3:-drop/*.csv}', at: $1}}}" >varve.yml
}

# put NAME DAY ROW...: a file in the drop, modified on that day of January 2024.
put() {
    mkdir -p "$(dirname "drop/$1")"
    write_lines "drop/$1" "${HEADER:-id,v}" "${@:3}"
    touch_on "$2" "$1"
}

# touch_on DAY NAME...
touch_on() {
    (cd drop && touch -d "2024-01-$1 UTC" "${@:2}")
}

# syncs STATUS [SOURCE...]: a sync ends so, and prints just the loads with these sources.
syncs() {
    # shellcheck disable=SC2086
    try varve sync ${FLAGS-} --format jsonl
    expect_status "$1"
    expect_equal "$(sed -n 's/.*"source": *"\([^"]*\)".*/\1/p' <<<"$output")" "$(printf '%s\n' "${@:2}")"
}

expect_state() {
    try varve status t --format csv
    expect_stdout "t,$1,"
}

@test "a refused file is told once, tried again when touched, and mended late" {
    model name
    put 2024-01-01.csv 01 1,a
    put 2024-01-02.csv 02 1,b,surplus
    put 2024-01-03.csv 03 1,a
    syncs 3 2024-01-01.csv 2024-01-03.csv
    expect_stderr "2024-01-02.csv, line 2" "varve sync --dismiss drop/2024-01-02.csv"
    syncs 0
    expect_equal "${stderr?}" ""
    touch_on 04 2024-01-02.csv
    syncs 3
    put 2024-01-02.csv 05 1,b
    syncs 0 2024-01-02.csv
    expect_versions 1,a,1,2 1,b,2,3 1,a,3,
}

@test "a dry run prints the real run's loads, also past a refusal, and writes nothing" {
    model name
    put 2024-01-01.csv 01 1,a
    : >drop/2024-01-02.csv
    put 2024-01-03.csv 03 1,b 2,b
    try_unwritten varve sync --dry-run --format csv
    expect_status 3
    local rehearsed=$output
    try varve sync --format csv
    expect_stdout "2,t,full,2024-01-03"
    expect_equal "$(cut -d, -f1-4,6- <<<"$rehearsed")" "$(cut -d, -f1-4,6- <<<"$output")"
}

@test "later files wait where the table cannot take one late, until it is dismissed" {
    model name "time_column: ts"
    local HEADER=id,v,ts
    put 2024-01-01.csv 01 1,a,2024-01-01
    put 2024-01-02.csv 02 1,b,never
    put 2024-01-03.csv 03 1,c,2024-01-03
    syncs 3 2024-01-01.csv
    expect_stderr "1 later file waits"
    FLAGS="--dismiss 2024-01-02.csv --dry-run" syncs 0 2024-01-03.csv
    syncs 0
    FLAGS="--dismiss 2024-01-02.csv" syncs 0 2024-01-03.csv
    put 2024-01-01.csv 04 1,z,2024-01-01
    syncs 3
    expect_stderr "drop/2024-01-01.csv: load 1 cannot be undone"
    expect_versions 1,a,1,3 1,c,3,
}

@test "a file that was read within two seconds of its mtime is read again" {
    model name
    put 2024-01-01.csv 01 1,a
    syncs 0 2024-01-01.csv
    put 2024-01-01.csv 01 1,b
    syncs 0
    engine_sql "UPDATE varve_meta.runs SET is_settled = FALSE"
    syncs 0 2024-01-01.csv
    expect_versions 1,b,1,
}

@test "a changed part replaces every load that had it, as parts came one by one" {
    model name "mode: delta"
    put 2024-01-01_001.csv 01 1,a 9,wrong
    syncs 0 2024-01-01_001.csv
    put 2024-01-01_002.csv 01 2,b
    syncs 0 "2024-01-01_001.csv, 2024-01-01_002.csv"
    put 2024-01-01_001.csv 02 1,a
    mv drop/2024-01-01_002.csv .
    syncs 3
    expect_stderr "its other part 2024-01-01_002.csv is gone"
    mv 2024-01-01_002.csv drop
    syncs 0 "2024-01-01_001.csv, 2024-01-01_002.csv"
    expect_stderr "replaced loads 2 and 1"
    expect_versions 1,a,1, 2,b,1,
}

@test "a file of the same name in another folder is another file" {
    model name "mode: delta" 'drop/*/*.csv'
    put north/2024-01-01.csv 01 1,a
    syncs 0 2024-01-01.csv
    put south/2024-01-01.csv 01 2,b
    syncs 0 "2024-01-01.csv, 2024-01-01.csv"
    put south/2024-01-01.csv 02 3,c
    syncs 0 "2024-01-01.csv, 2024-01-01.csv"
    expect_versions 1,a,1, 3,c,1,
}

@test "each day's folder is a delivery, though its file has an earlier day's name and content" {
    local at
    for at in name mtime; do
        empty_warehouse
        model "$at" "" 'drop/*'
        put 2024-01-01/a.csv 01 1,a
        put 2024-01-02/b.csv 02 1,b
        put 2024-01-03/a.csv 03 1,a
        syncs 0 a.csv b.csv a.csv
        expect_versions 1,a,1,2 1,b,2,3 1,a,3,
    done
}

@test "by mtime, only the newest file comes again, and only at a later time" {
    model mtime
    put a.csv 02 1,a
    put b.csv 03 1,b
    syncs 0 a.csv b.csv
    touch_on 04 a.csv
    touch_on 01 b.csv
    syncs 0
    touch_on 05 b.csv
    syncs 0 b.csv
    expect_versions 1,a,2,3 1,b,3,
}

@test "by mtime, an unchanged part that comes again with a changed one keeps its keys" {
    model mtime "max_deletes: 100%"
    put a.csv 01 1,a
    put b.csv 01 2,a
    syncs 0 "a.csv, b.csv"
    touch_on 02 a.csv
    put b.csv 02 2,b
    syncs 0 "a.csv, b.csv"
    expect_versions 1,a,1, 2,a,1,2 2,b,2,
}

@test "at now, files load in mtime order, and a refused one keeps its first time" {
    model now
    put c.csv 01 1,a
    put b.csv 02 1,b 1,c
    put a.csv 03 1,d
    syncs 3 c.csv a.csv
    FLAGS="--duplicates last" syncs 0 b.csv
    expect_query "SELECT v FROM his.t ORDER BY _version" a c d
}

@test "a first sync leaves what was loaded or undone by hand, whatever time that was given" {
    local at
    for at in name mtime now; do
        empty_warehouse
        model "$at"
        put 2024-01-01.csv 01 1,a
        put 2024-01-02.csv 02 1,wrong
        put 2024-01-03.csv 04 1,b
        varve load t drop/2024-01-01.csv --at "2024-01-01 06:00" --source shop
        varve load t drop/2024-01-02.csv
        varve undo t
        varve load t drop/2024-01-03.csv --at "2024-01-03 06:00"
        syncs 0
        expect_stderr "2024-01-02.csv is left out, as its load 2 was undone"
    done
}

@test "a file that was mended in place and loaded with --replaces is not new" {
    model mtime
    put a.csv 01 1,wrong
    put b.csv 02 1,b
    syncs 0 a.csv b.csv
    put a.csv 03 1,a
    varve load t drop/a.csv --replaces 1
    syncs 0
    expect_versions 1,a,1,2 1,b,2,
}

@test "a warehouse of format 1 gets only what is new" {
    only_on duckdb "the archive for a server is tested in tests/compat"
    tar --extract --zstd --file "$PROJECT_ROOT/tests/compat/released/format-1-slips-duckdb.tar.zst"
    cat >varve.yml <<'END'
tables:
  day: {key: [id], source: {files: "day_*.csv", at: name}}
  labelled: {key: [id], source: {files: "day_*.csv", at: name}}
  part: {key: [id], source: {files: "part_*.csv", at: name}}
  stamped: {key: [id], source: {files: "stamped_*.csv"}}
END
    syncs 0
    write_lines day_2024-01-05.csv id,v 1,E
    FLAGS=day syncs 0 day_2024-01-05.csv
}

@test "a file without a time is refused alone, and forgotten once it is gone" {
    model name
    put "it's odd.csv" 01 1,x
    put 2024-01-01.csv 01 1,a
    syncs 3 2024-01-01.csv
    expect_state refused
    rm "drop/it's odd.csv"
    syncs 0
    expect_state ok
}

@test "an erasure removes the messages, and a lift brings back what was suppressed" {
    model name
    put 2024-01-01.csv 01 1,a 2,a
    put 2024-01-02.csv 02 1,a 2,Lovelace,surplus
    syncs 3 2024-01-01.csv
    expect_stderr Lovelace
    varve erase t 2 --yes
    expect_query "SELECT message FROM varve_meta.runs WHERE outcome = 'refused'" \
        "an erasure has removed the message"
    [[ $ENGINE != duckdb ]] || expect_equal "$(cat warehouse.duckdb* | grep -ac Lovelace)" 0
    put 2024-01-02.csv 03 1,a 2,b
    syncs 0 2024-01-02.csv
    varve erase t 2 --lift
    syncs 0 2024-01-02.csv
    syncs 0
    expect_versions 1,a,1, 2,b,2,
}

@test "a pattern starts at the model's folder, and --at and --mode pass an unnamed table by" {
    model name
    put 2024-01-01.csv 01 1,a 2,a
    put 2024-01-02.csv 02 1,a
    export VARVE_DB=${VARVE_DB:-$PWD/warehouse.duckdb}
    mkdir elsewhere
    (cd elsewhere && FLAGS="--model ../varve.yml --at 2024-02-09 --mode delta" syncs 0 2024-01-0{1,2}.csv)
    put 2024-01-03.csv 03 3,a
    FLAGS="t --mode delta" syncs 0 2024-01-03.csv
    expect_versions 1,a,1, 2,a,1,2 3,a,3,
}

@test "without a model file, a refused file is tried again once another model is applied" {
    model name
    put 2024-01-01.csv 01 1,a
    put 2024-01-02.csv 02 1,b 1,c
    syncs 3 2024-01-01.csv
    rm varve.yml
    try varve sync
    syncs 0
    model name "duplicates: last"
    mv varve.yml other.yml
    varve apply --model other.yml
    syncs 0 2024-01-02.csv
}

@test "a load by hand mends only its own file, though another has the same bytes" {
    model name
    put 2024-01-01.csv 01 1,a
    put 2024-01-02.csv 02 1,b 1,c
    put 2024-01-03.csv 03 1,b 1,c
    syncs 3 2024-01-01.csv
    varve load t drop/2024-01-03.csv --at name --duplicates first
    expect_state refused
    expect_stdout 2024-01-02.csv
    refute_stdout 2024-01-03.csv
    FLAGS="--duplicates first" syncs 0 2024-01-02.csv
    expect_state ok
}

@test "names that differ only in bytes that are not UTF-8 are two files" {
    model now "mode: delta"
    put $'a\xe4.csv' 01 1,a
    put $'a\xf6.csv' 02 2,b
    varve sync
    syncs 0
    expect_query "SELECT count(*) FROM varve_meta.loads" 2
}

@test "a file that changes while it is read loads nothing, and the next sync takes it" {
    model name
    put 2024-01-01.csv 01 1,a
    put 2024-01-02.csv 02 1,b
    local step
    for step in $(seq 200); do # until one lies between the listing and the second file
        empty_warehouse
        put 2024-01-02.csv 02 1,b
        VARVE_FAULT=$((step * 8)):stop varve sync >out 2>err 3>&- &
        until grep -q '^State:.T' "/proc/$!/status"; do kill -0 $!; done
        put 2024-01-02.csv 03 1,c
        kill -CONT $!
        wait $! || break
    done
    grep -q "2024-01-02.csv changed while it was being read" err
    expect_versions 1,a,1,
    syncs 0 2024-01-02.csv
    expect_versions 1,a,1,2 1,c,2,
    expect_state ok
}

@test "a sync of several tables records their definitions" {
    put 2024-01-01.csv 01 1,a
    echo "tables: {t: &t {key: [id], source: {files: 'drop/*.csv', at: name}}, u: *t}" >varve.yml
    varve sync
    HEADER=id,v,w put 2024-01-02.csv 02 1,a,b
    varve sync
    expect_query "SELECT name, change FROM varve_meta.objects WHERE name IN ('t', 'u') ORDER BY name, version" \
        t,created t,changed u,created u,changed
}
