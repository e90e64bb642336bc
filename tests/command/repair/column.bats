#!/usr/bin/env bats
# `varve erase --column`.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

@test "the values leave every version, hash, rejected row, view and snapshot" {
    model "key: [id], persist: true, bad_rows: reject, columns: {n: {type: integer}}" \
        "views: {all: {sql: SELECT * FROM his.t, persist: true}}" "contracts: [{version: 1, tables: {t: {columns: [id, phone]}}}]"
    VARVE_SIEVE=64 load_days t "id,phone,n 1,Dulcinea,1 2,,1" "id,phone,n 1,Sancho,1 2,Windmill,x 3,Giant" \
        "id,phone,n 1,Rocinante,2 2,,1"
    varve undo t
    varve snapshot create --date 2024-01-01
    expect_confirmation "t has 4 versions with a value in PHONE, and 2 rejected rows" varve erase t --column PHONE
    expect_stderr "snapshot 1, table t, held the column"
    refute_stored Dulcinea Sancho Windmill Giant Rocinante
    expect_query "SELECT count(*), count(DISTINCT _hash) FROM his.t" 3,1
    expect_query "SELECT _reason FROM his.t_errors ORDER BY _line" '"column ""n"": ""x"" is not an integer"' \
        "the row has only 2 cells where the header has 3"
    varve verify
    varve snapshot verify
    try varve erase t --column phone --yes --format jsonl
    expect_stdout '"load":5'
    expect_stderr "erased before"
    varve rebuild t --yes
    expect_numbers 1,1 2,1
}

@test "it stays out of loads, under any name and through undos, until it is lifted" {
    export VARVE_SIEVE=64
    model "key: [id], bad_rows: reject, columns: {phone: {required: true}}"
    load_days t "id,v,phone 1,a,Dulcinea"
    varve erase t --column phone --yes
    FIRST_DAY=2 load_days t "id,v,phone 1,a,Sancho 2,b,Windmill,more" "id,v 1,a"
    varve load t --query "SELECT '1' AS id, 'b' AS v, 'Gia' || 'nt' AS phone" --at 2024-01-04
    model "key: [id], bad_rows: reject, columns: {tel: {aliases: [phone]}}"
    varve apply
    FIRST_DAY=5 load_days t "id,v,tel 1,b,Rocinante"
    expect_versions 1,a,1,4 1,b,4,
    refute_stored Dulcinea Sancho Windmill Giant Rocinante
    try varve sql t
    expect_status 2
    expect_stderr "an erased column"

    varve erase t --column tel --lift
    varve load t t-5.csv --at 2024-01-05
    expect_query "SELECT tel FROM his.t_current" Rocinante
    try_unwritten varve erase t --column tel --lift
    expect_status 2
    varve verify
}

@test "a column that only a withdrawn load brought is erased too, and stays out" {
    model "key: [id]"
    load_days t "id,v 1,a" "id,v,secret 1,a,Dulcinea"
    varve undo t
    is_stored Dulcinea
    varve erase t --column secret --yes
    FIRST_DAY=3 load_days t "id,v,secret 1,b,Sancho"
    refute_stored Dulcinea Sancho
    varve verify
}

@test "the key, an unknown column and a merge with one that is not erased are refused" {
    model "key: [id]"
    load_days t "id,phone,tel 1,a,"
    try_unwritten varve erase t --column id --yes
    expect_status 2
    expect_stderr "part of the key" "varve rebuild t"
    try_unwritten varve erase t --column phon --yes
    expect_status 2
    expect_stderr "did you mean phone"
    try_unwritten varve erase t 1 --column phone --yes
    expect_status 2
    varve erase t --column tel --yes
    model "key: [id], columns: {tel: {aliases: [phone]}}"
    try_refused varve rebuild t --yes
    expect_stderr "column phone cannot be merged"
}

@test "the file shrinks" {
    wide_days t 2
    expect_shrinking varve erase t --column v --yes
    refute_stored day1- day2-
}

@test "it stays out of an import" {
    model "key: [id]"
    load_days t "id,v,phone 1,a,Dulcinea"
    varve erase t --column phone --yes
    varve undo t
    write_lines old.csv id,v,phone,dbt_valid_from,dbt_valid_to 2,b,Sancho,2023-01-01,
    varve import t old.csv --style dbt
    expect_query "SELECT id, v FROM his.t" 2,b
    refute_stored Dulcinea Sancho
    varve verify
}
