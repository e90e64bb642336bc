#!/usr/bin/env bats
# A wrong date locks nothing, and what a load did at other times than its own can be seen.

load ../../helpers

setup() {
    common_setup
    write_lines old.csv id,v 1,OLD
    write_lines new.csv id,v 1,NEW
}

load_events() {
    write_lines varve.yml \
        "tables: {t: {key: id, mode: delta, time_column: ts, delete_marker: {column: op, values: [D]}}}"
    write_lines events.csv op,ts,id,v "$@"
    varve load t events.csv --at 2024-01-01 --format csv
}

@test "an overwrite before a standing load needs --yes, also where it is the table's mode" {
    write_lines varve.yml "tables: {t: {key: id, mode: overwrite}}"
    try varve load t old.csv --at 2204-01-02
    expect_stderr "load it again with the right time and --yes"
    try_refused varve load t new.csv --at 2024-01-02
    expect_stderr "would delete load 1" "--at 2024-01-02T00:00:00Z --yes"
    varve load t new.csv --at 2024-01-02T00:00:00Z --yes
    varve load t old.csv --at 2024-01-03 --mode full
    expect_versions 1,NEW,2,3 1,OLD,3,
    varve verify
}

@test "it also passes a reload, a later delivery of its day, and row times" {
    local settings
    write_lines timed.csv id,v,ts 1,NEW,2024-01-01
    for settings in "mode: reload" "grain: day" "time_column: ts"; do
        empty_warehouse
        write_lines varve.yml "tables: {t: {key: id, $settings}}"
        varve load t timed.csv --at "2024-01-01 18:00"
        varve load t timed.csv --at 2024-01-01 --mode overwrite --yes
        expect_versions 1,NEW,1,
    done
}

@test "a series refuses a late overwrite even with --yes" {
    write_lines varve.yml "tables: {t: {key: id, mode: overwrite}}"
    cp new.csv t-2024-01-02.csv
    cp old.csv t-2024-01-01.csv
    varve load t t-2024-01-02.csv --at name
    try_refused varve load t t-*.csv --at name --yes
    expect_stderr "would delete load 1"
}

@test "a load without --at that does not become current names the later load" {
    varve load t old.csv --key id --at 2204-01-02
    try varve load t new.csv
    expect_stderr "warning: new.csv is for" "is not current where load 1 speaks"
    try varve load t new.csv --at 2024-01-01
    refute_stderr "not current"
}

@test "versions counts what a load began at any time, and --each lists the changes" {
    load_events "I,2024-01-01,1,a" "I,2024-01-01,2,a"
    try load_events U,2024-01-02,1,b U,2024-01-03,1,c D,2024-01-04,2, I,2024-01-05,2,a
    expect_equal "$(tail -n 1 <<<"$output" | cut -d, -f13-15,20)" 0,0,0,3
    try varve changes t
    expect_stderr "made 4 changes at other times" "varve changes t --load 2 --each"
    try varve changes t --each --format csv
    expect_rows _change,_changed,id,v,_at "changed,v,1,b,2024-01-02 00:00:00" "changed,v,1,c,2024-01-03 00:00:00" \
        "removed,,2,a,2024-01-04 00:00:00" "added,,2,a,2024-01-05 00:00:00"
    try varve changes t --each --limit 1 --offset 1
    expect_stdout "b → c  2024-01-03 00:00:00"
}

@test "a load whose only event is a removal does not look idle" {
    load_events I,2024-01-01,1,a
    try load_events D,2024-01-04,1,
    expect_stderr "began no version" "--load 2 --each"
    try load_events I,2024-01-01,1,a
    refute_stderr "began no version"
}

@test "--each shows a late load's resumption, a correction and an undo" {
    varve load t old.csv --key id --at 2024-01-01
    varve load t old.csv --at 2024-01-04
    varve load t new.csv --at 2024-01-02
    write_lines fix.csv id,v 1,FIX
    varve load t fix.csv --at 2024-01-02
    varve undo t 4
    try varve changes t --load 3 --each
    expect_stdout "OLD → NEW  2024-01-02" "NEW → OLD  2024-01-04"
    try varve changes t --load 4 --each --format csv
    expect_rows _change,_changed,id,v,_at "changed,v,1,FIX,2024-01-02 00:00:00"
    try varve changes t --load 5 --each
    expect_stdout "FIX → NEW  2024-01-02"
    try varve changes t --load 2
    refute_stderr --each
    try varve changes t --from 2024-01-01 --each
    expect_status 2
}
