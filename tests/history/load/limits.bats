#!/usr/bin/env bats
# max_changes and max_adds, in each way of staging and writing.

load ../../helpers

setup() {
    common_setup
    write_lines a.csv id,v 1,A 2,A 3,A 4,A
    write_lines b.csv id,v 1,B 2,B 3,A 4,A 5,A
}

@test "a count or a share refuses just above it, sieved or not, and the hint lets it through" {
    export VARVE_SIEVE=9999
    varve load t a.csv --key id --at 2024-01-01
    VARVE_TRACE=1 try_refused varve load t b.csv --at 2024-01-02 --max-changes 49%
    expect_stderr sieve/prior "b.csv would change 2 of the 4 keys alive at 2024-01-02" max_changes
    try_refused varve load t b.csv --at 2024-01-02 --max-changes 1 --max-adds 24% --no-cache
    expect_stderr "add 1 key to the 4 alive" "pass --max-changes 2 --max-adds 1"
    varve load t b.csv --at 2024-01-02 --max-changes 50% --max-adds 25% --dry-run
    varve load t b.csv --at 2024-01-02 --max-changes 2 --max-adds 1
    expect_versions 1,A,1,2 1,B,2, 2,A,1,2 2,B,2, 3,A,1, 4,A,1, 5,A,2,
}

@test "a first load meets a count but no share, and only max_adds goes above 100%" {
    write_lines one.csv id,v 1,A
    try_refused varve load t a.csv --key id --max-adds 3
    expect_stderr "would add 4 keys, more than max_adds" "--max-adds 4"
    write_lines varve.yml "tables: {t: {key: id, max_adds: 300%}}"
    varve load t one.csv --at 2024-01-01
    try_refused varve load t b.csv --at 2024-01-02
    expect_stderr "add 4 keys to the 1 alive" "(400%)"
    varve load t a.csv --at 2024-01-02
    try varve load t b.csv --max-changes 101%
    expect_status 2
}

@test "a late file and a replacement count against the table of their time" {
    varve load t a.csv --key id --at 2024-01-01
    varve load t b.csv --at 2024-01-03
    try_refused varve load t b.csv --at 2024-01-02 --max-changes 1
    try_refused varve load t b.csv --replaces 2 --max-adds 0
    varve load t a.csv --replaces 2 --max-changes 0 --max-adds 0
    expect_versions 1,A,1, 2,A,1, 3,A,1, 4,A,1,
}

@test "a reload and an overwrite count only the keys that differ" {
    varve load t a.csv --key id --at 2024-01-01
    varve load t a.csv --at 2024-01-02 --mode reload --max-changes 0 --max-adds 0
    try_refused varve load t b.csv --at 2024-01-03 --mode overwrite --yes --max-changes 1 --max-adds 0
    expect_stderr "--max-changes 2 --max-adds 1"
}

@test "a delta's share is of its entity's keys" {
    write_lines varve.yml "tables: {t: {key: id, entity_column: firm, max_changes: 40%}}"
    write_lines delta.csv id,v 1,B 2,B
    varve load t a.csv --entity x --at 2024-01-01
    varve load t b.csv --entity y --at 2024-01-01
    try_refused varve load t delta.csv --entity x --mode delta
    expect_stderr "change 2 of the 4 keys"
}

@test "each batch counts for itself, and the hint lets the largest through" {
    write_lines days.csv day,id,v 2024-01-01,{1,2},A 2024-01-02,1,B 2024-01-02,{2,3},A \
        2024-01-03,{1,2,3},C 2024-01-04,{1,2,3},C
    try_refused varve load t days.csv --key id --batch-column day --max-changes 49% --max-adds 49%
    expect_stderr "change 1 of the 2 keys alive at 2024-01-02" "add 1 key to the 2 alive at 2024-01-02" \
        "--max-changes 3 --max-adds 2"
    varve load t days.csv --key id --batch-column day --max-changes 3 --max-adds 2
}

@test "a full delivery with row times counts each key's latest row, in an overwrite too" {
    write_lines varve.yml "tables: {t: {key: id, time_column: at, max_changes: 0, max_adds: 0%}}"
    write_lines first.csv id,v,at {1,2},A,2024-01-01
    write_lines next.csv id,v,at {1,2,3},B,2024-01-03 {1,3},A,2024-01-04
    varve load t first.csv --at 2024-01-02
    for mode in full overwrite; do
        try_refused varve load t next.csv --at 2024-01-05 --mode $mode --yes
        expect_stderr "change 1 of the 2 keys" "--max-changes 1 --max-adds 1"
    done
}

@test "events count each key once, and not if they are known" {
    write_lines varve.yml "tables: {t: {key: id, mode: delta, time_column: at, max_changes: 0, max_adds: 0%}}"
    write_lines first.csv id,v,at {1,2},A,2024-01-01 2,B,2024-01-02
    { cat first.csv && printf '%s\n' {1,3},B,2024-01-03 {1,3},C,2024-01-04; } >next.csv
    varve load t first.csv --at 2024-01-02
    try_refused varve load t next.csv --at 2024-01-05
    expect_stderr "change 1 of the 2 keys" "add 1 key to the 2" "--max-changes 1 --max-adds 1"
    varve load t next.csv --at 2024-01-05 --max-changes 1 --max-adds 1
}
