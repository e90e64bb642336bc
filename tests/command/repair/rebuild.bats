#!/usr/bin/env bats
# `varve rebuild`: the table holds at every time what it held, under another model.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

NOISE="key: [id], columns: {seen: {on_change: ignore}}"

@test "a noisy column's versions collapse, and late files and undo go on working" {
    model "key: [id]"
    load_days t "id,v,seen 1,a,1" "id,v,seen 1,a,2" "id,v,seen 1,a,3" "id,v,seen 1,b,4"
    model "$NOISE"
    varve apply
    expect_confirmation "t has 4 versions, and 2 after the rebuild" varve rebuild t
    expect_stdout '"mode":"rebuild"' '"rows":4' '"versions":2'
    expect_query "SELECT v, seen, _version, _row_id, _key_id FROM his.t ORDER BY 3" a,1,1,1,1 b,4,2,4,1
    local question
    for question in "show t --known-at 4" "history t --known-at 1" "changes t --load 2" "changes t"; do
        # shellcheck disable=SC2086
        try_refused varve $question
        expect_stderr rebuild "load 5"
    done
    varve show t --known-at 5

    write_lines late.csv id,v,seen 1,late,9
    varve load t late.csv --at 2024-01-02T12:00
    expect_versions 1,a,1,2 1,late,2,3 1,a,3,4 1,b,4,
    varve undo t 6
    varve undo t 4
    varve undo t 1
    expect_versions 1,a,2,
    varve verify
}

@test "undoing a correction from before a rebuild brings back what it corrected" {
    model "key: [id]"
    load_days t "id,v,seen 1,a,1 2,a,1" "id,v,seen 1,b,2 3,c,2"
    FIRST_DAY=2 load_days t "id,v,seen 1,a,3 2,x,3"
    model "$NOISE"
    varve rebuild t --yes
    varve rebuild t --yes
    expect_versions 1,a,1, 2,a,1,2 2,x,2,
    varve undo t 3
    expect_versions 1,a,1,2 1,b,2, 2,a,1,2 3,c,2,
    varve verify
}

@test "the latest load of a table with row times can be undone after it" {
    model "key: [id], mode: delta, time_column: at"
    FIRST_DAY=9 load_days t "id,v,seen,at 1,a,1,2024-01-01 1,b,1,2024-01-03" \
        "id,v,seen,at 1,a,2,2024-01-02 1,c,2,2024-01-03 2,c,2,2024-01-04"
    model "$NOISE, mode: delta, time_column: at"
    varve rebuild t --yes
    expect_versions 1,a,1,3 1,c,3, 2,c,4,
    varve undo t
    expect_versions 1,a,1,3 1,b,3,
    varve verify
}

@test "a reload's versions and a retired column's stay, and overwrite takes the last value" {
    model "key: [id]"
    load_days t "id,old,seen 1,x,1" "id,old,seen 1,y,2" "id,old,seen 1,y,3"
    varve load t t-3.csv --at 2024-01-04 --mode reload
    model "key: [id], columns: {old: {retired: true}, seen: {on_change: overwrite}}"
    varve apply
    FIRST_DAY=5 load_days t "id,seen 1,5"
    varve rebuild t --yes
    expect_query "SELECT old, seen FROM his.t ORDER BY _version" x,1 y,3 y,5
    varve verify
}

@test "an imported history collapses too, and the import can still be undone" {
    write_lines dbt.csv id,v,seen,dbt_valid_from,dbt_valid_to 1,a,1,2024-01-01,2024-01-02 1,a,2,2024-01-02,
    varve import t dbt.csv --style dbt --key id
    model "$NOISE"
    varve rebuild t --yes
    expect_versions 1,a,1,
    varve undo t
    expect_versions
}

@test "a missed rename is merged, whatever types the two had" {
    model "key: [id], missing_columns: empty, columns: {zip: {type: integer}}"
    load_days t "id,zip,v 1,7,a" "id,code,v 1,7,a" "id,code,v 1,08,a"
    model "key: [id], columns: {code: {aliases: [zip]}}"
    try varve apply
    expect_status 2
    expect_stderr "varve rebuild t"
    varve rebuild t --yes
    try varve history t --format csv
    expect_stdout id,code,v,_valid_from "1,7,a,2024-01-01 00:00:00,2024-01-03" 1,08,a,2024-01-03
    write_lines short.csv id,v 1,a
    try_refused varve load t short.csv --at 2024-01-04
    varve undo t 1
    FIRST_DAY=4 load_days t "id,zip,v,new 1,08,a,"
    expect_query "SELECT code FROM his.t ORDER BY _version" 7 08
    varve verify
}

@test "merged columns that disagree are refused with the time and values" {
    model "key: [id]"
    load_days t "id,email 1,x" "id,email,mail 1,x,x 2,y,z 3,a,b"
    model "key: [id], columns: {mail: {aliases: [email]}}"
    try_refused varve rebuild t --yes
    expect_stderr 'at 2024-01-02 00:00:00, key "2" has "y" and "z"; 1 more'
}

@test "a table without a key gets the one that its load's hint names" {
    write_lines 1.csv id,v 1,a 2,b
    write_lines 2.csv id,v 1,a 2,c
    try varve load t 1.csv --at 2024-01-01
    expect_stderr "varve rebuild t --key id"
    varve load t 2.csv --at 2024-01-03 --max-deletes 100%
    try varve load t 2.csv --key id
    expect_status 2
    expect_stderr "varve rebuild t --key id"
    expect_confirmation "each _key_id is new" varve rebuild t --key id
    expect_versions 1,a,1, 2,b,1,3 2,c,3,
    expect_query "SELECT _key_id, _key_json FROM his.t_keys ORDER BY 1" '4,"{""id"":""1""}"' '5,"{""id"":""2""}"'

    try_refused varve load t 1.csv --at 2024-01-02
    expect_stderr "the rebuild in load 3"
    try_refused varve undo t
    varve load t 1.csv --at 2024-01-03 --mode delta
    varve load t 2.csv --at 2024-01-04
    varve undo t 4
    expect_versions 1,a,1, 2,b,1,3 2,c,3,
    varve verify
}

@test "a key that was not unique, was empty or never came is refused" {
    model "key: [row]"
    load_days t "row,id,v 1,a, 2,b,x" "row,id,v 1,a,y 2,a,x"
    model "key: [id]"
    try_refused varve rebuild t --yes
    expect_stderr 'at 2024-01-02 00:00:00, "a" is in the rows with the old keys "1" and "2"'
    model "key: [v]"
    try_refused varve rebuild t --yes
    expect_stderr 'was empty: at 2024-01-01 00:00:00, in the row with the old key "1"'
    model "key: [nope]"
    try_refused varve rebuild t --yes
    expect_stderr "has brought the key column nope"
    try_unwritten varve rebuild t --key id --yes
    expect_status 2
}

@test "a wrong key can change once every load is undone, to columns that never came" {
    write_lines wrong.csv id,v 1,a
    write_lines right.json '[{"code": 7, "w": "x"}]'
    varve load t wrong.csv --key id --at 2024-01-05
    varve undo t
    varve rebuild t --key code --yes
    varve load t right.json --at 2024-01-01
    try varve show t --format jsonl
    expect_rows '{"code":7,"w":"x"}'
    varve verify
}

@test "an erasure keeps the key as it is, and survives any other rebuild" {
    model "key: [id], bad_rows: reject, columns: {n: {type: integer}}"
    load_days t "id,code,n 1,a,1 2,b,1" "id,code,n 1,a,Windmill 2,b,1"
    varve erase t 2 --yes
    model "key: [code], bad_rows: reject"
    try_refused varve rebuild t --yes
    expect_stderr "while erasures stand"
    model "key: [id], bad_rows: reject, hash: sha512"
    varve rebuild t --yes
    try varve load t t-1.csv --at 2024-01-03 --format jsonl
    expect_stdout '"changed":0' '"suppressed":1'
    varve verify

    varve erase t 2 --lift
    model "key: [code], bad_rows: reject"
    varve rebuild t --yes
    varve erase t a --yes
    refute_stored Windmill
}

@test "a snapshot, contract or view that would lose by it is named, and one that would not stays" {
    model "key: [id], missing_columns: empty" "views: {v: {sql: SELECT email FROM his.t}}"
    load_days t "id,email,seen 1,x,1" "id,email,seen 1,x,2"
    varve snapshot create --date 2024-01-01
    varve snapshot create --date 2024-01-02
    model "$NOISE"
    try_refused varve rebuild t --yes
    expect_stderr "the rows of snapshot 2"
    varve snapshot drop 2 --yes
    varve rebuild t --yes
    try varve show t --snapshot 1 --format csv
    expect_rows id,email,seen 1,x,1

    varve load t - --at 2024-01-03 --missing-columns empty <<<$'id,mail,seen\n1,x,3'
    engine_sql "CREATE VIEW his.mine AS SELECT mail FROM his.t"
    model "key: [id], columns: {seen: {on_change: ignore}, email: {aliases: [mail]}}"
    try_refused varve rebuild t --yes
    expect_stderr his.mine
    engine_sql "DROP VIEW his.mine"
    model "key: [id], columns: {seen: {on_change: ignore}, mail: {aliases: [email]}}" \
        "views: {v: {sql: SELECT mail FROM his.t}}"
    varve rebuild t --yes
    expect_query "SELECT * FROM exposed.v" x
    varve snapshot verify
}

@test "the sieve's cache does not outlive it" {
    export VARVE_SIEVE=64
    model "key: [row]"
    load_days t "row,id,v 1,a,x 2,b,y" "row,id,v 1,b,y 2,a,x"
    model "key: [id], columns: {row: {on_change: ignore}}"
    varve rebuild t --yes
    FIRST_DAY=3 load_days t "row,id,v 1,b,y" "row,id,v 1,b,y 2,a,z"
    expect_versions a,x,1,3 a,z,4, b,y,1,
    varve verify
}
