#!/usr/bin/env bats
# The warnings of an emptied column and of an unusual size. They end up in a nightly mail, so most of
# this is about when they keep quiet.
# shellcheck disable=SC2154  # bats's `run` sets stderr

load ../../helpers

# deliver DAY ROWS VALUES [FLAG...]: the keys from 1 on, all with those values of v and w.
deliver() {
    { echo id,v,w && seq -f "%.0f,$3" "$2"; } >t.csv
    try varve load t t.csv --key id --at "2024-01-$1" "${@:4}"
    expect_status 0
}

quietly() {
    deliver "$@"
    refute_stderr warning
}

@test "a column that turns empty in most rows is named once, and not as noise" {
    quietly 01 6000 A,B
    deliver 02 6000 A,
    expect_stderr 't.csv: column "w" turns empty in 6000 rows that had a value' "undo this load"
    refute_stderr "alone causes"
    quietly 03 6000 A,
}

@test "half of the rows, a tiny table, a small delta and a retired column are no alarm" {
    quietly 01 19 A,B
    quietly 02 19 A,
    quietly 03 60 A,B
    quietly 04 25 ,C --mode delta
    { echo id,v,w && seq -f %.0f,C, 30 && seq -f %.0f,C,D 31 60; } >half.csv
    try varve load t half.csv --at 2024-01-05
    expect_status 0
    refute_stderr warning
    write_lines varve.yml "tables: {t: {columns: {v: {retired: true}}}}"
    varve apply
    quietly 06 60 ,E
}

@test "an overwritten column and one with row times are watched too" {
    write_lines varve.yml "tables: {t: {columns: {w: {on_change: overwrite}}}, e: {key: id, time_column: at}}"
    quietly 01 20 A,B
    deliver 02 20 'A,""'
    expect_stderr 'column "w" turns empty in 20 rows'
    { echo id,v,w,at && seq -f %.0f,A,B,2024-01-01 20; } >first.csv
    { echo id,v,w,at && seq -f %.0f,,,2024-01-03 20; } >next.csv
    varve load e first.csv --at 2024-01-02
    try varve load e next.csv --at 2024-01-04
    expect_stderr 'columns "v", "w" turn empty in at least 20 rows'
}

@test "a full delivery far from its entity's usual size warns once, unless its removals do" {
    write_lines varve.yml "tables: {t: {entity_column: firm}}"
    for day in 01 02 03; do
        quietly $day 100 A,B --entity x
    done
    quietly 03 900 A,B --entity y
    deliver 04 30 A,B --entity x --max-deletes 70 --dry-run
    expect_stderr "removes 70"
    refute_stderr usual
    deliver 04 200 A,B --entity x
    expect_stderr "t.csv has 200 rows, far from the usual 100" max_adds
    quietly 05 210 A,B --entity x
}

@test "a delta warns only if it is further from the others than they are apart" {
    quietly 01 5000 A,B --mode delta
    for day in 2 3 4 5 6 7 8; do
        quietly 0$day 10$day A,B
    done
    quietly 09 400 A,B --dry-run
    deliver 09 3 A,B
    expect_stderr "t.csv has 3 rows, far from the usual 105" "cut short"
    quietly 10 3 A,B
    quietly 11 2000 A,B
}
