#!/usr/bin/env bats
# Values that mean "as before", and what may happen to the states that they were filled from.

load ../../helpers

setup() {
    common_setup
    write_lines varve.yml "tables: {t: {key: [id], mode: delta, unchanged: [same], columns: {n: {type: integer}}}}"
}

@test "a value of any type is filled from the state before" {
    load_days t "id,v,n 1,a,1 2,,2" "id,v,n 1,same,5 2,same,same" "id,v,n 1,b,same"
    expect_query "SELECT id, v, n FROM his.t ORDER BY id, _version" 1,a,1 1,a,5 1,b,5 2,,2
    varve verify
}

@test "null stands for NULL, and one without a previous state is a bad row" {
    write_lines varve.yml "tables: {t: {key: [id], mode: delta, unchanged: [null]}}"
    write_lines a.csv id,v,w 1,a,x 2,b,
    try_refused varve load t a.csv --at 2024-01-01
    expect_stderr "line 3" "no previous state" "--unchanged none"
    varve load t a.csv --at 2024-01-01 --unchanged none
    FIRST_DAY=2 load_days t "id,v,w 1,,y 2,c,"
    expect_query "SELECT id, v, w FROM his.t_current ORDER BY id" 1,a,y 2,c,
}

@test "a late file or an undo may not alter what a fill was made from" {
    load_days t "id,v,n 1,a,1" "id,v,n 1,b,1"
    FIRST_DAY=5 load_days t "id,v,n 1,same,2"
    write_lines late.csv id,v,n 1,c,1
    try_refused varve load t late.csv --at 2024-01-03
    expect_stderr "load 3 filled" "undo 3"
    try_refused varve undo t 2
    FIRST_DAY=3 load_days t "id,v,n 1,b,7"
    expect_versions 1,a,1,2 1,b,2,3 1,b,3,5 1,b,5,
}

@test "a replacement answers for a fill between the batches that it withdraws" {
    load_days t "id,v,n 1,a,1"
    write_lines batches.csv id,v,n,day 1,b,1,2024-01-02 2,b,1,2024-01-08
    varve load t batches.csv --batch-column day
    FIRST_DAY=5 load_days t "id,v,n 1,same,2"
    write_lines last.csv id,v,n 2,b,1
    try_refused varve load t last.csv --replaces 2
    expect_stderr "load 3 filled" "undo 3"
}

@test "a fill is guarded in a copy and under another name, until its key is erased" {
    load_days t "id,v,n 1,a,1"
    FIRST_DAY=5 load_days t "id,v,n 1,same,2"
    second_warehouse
    varve copy --to "$SECOND_DB"
    export VARVE_DB=$SECOND_DB
    rm varve.yml
    varve rename t u
    write_lines late.csv id,v,n 1,c,1
    try varve load u late.csv --at 2024-01-03
    expect_status 3
    expect_stderr "load 2 filled"
    varve erase u 1 --yes
    expect_query "SELECT count(*) FROM varve_meta.fills" 0
}

@test "a refused file holds up the later ones of a sync" {
    write_lines varve.yml "tables: {t: {key: [id], mode: delta, unchanged: [same], source: {files: '*.csv', at: name}}}"
    write_lines 2024-01-01.csv id,v,w 1,a,x
    write_lines 2024-01-02.csv id,v,w 1,b,x,oops
    write_lines 2024-01-03.csv id,v,w 1,same,y
    run -3 varve sync
    write_lines 2024-01-02.csv id,v,w 1,b,x
    varve sync
    expect_versions 1,a,1,2 1,b,2,3 1,b,3,
}
