#!/usr/bin/env bats
# `varve drop` and `varve snapshot drop`.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

@test "a dropped table leaves no value, object or say, and its name is free" {
    model "key: [id], persist: true, bad_rows: reject, styles: [bragi], columns: {n: {type: integer}}"
    VARVE_SIEVE=64 load_days t "id,v,n Quixote,Dulcinea,1 2,b,2" "id,v,n Quixote,Sancho,Windmill 2,b,2"
    varve erase t 2 --yes
    rm varve.yml
    varve load other t-1.csv --key n --at 2024-01-01 --names a,b,n --mode delta
    varve drop other --yes
    expect_confirmation "t has 1 version and 1 rejected row" varve drop T
    expect_stdout '"table":"t","mode":"drop"' '"rows":1'
    expect_stderr "t has erased keys"
    refute_stored Quixote Dulcinea Sancho Windmill
    expect_no_file warehouse.duckdb.t.cache
    expect_query "SELECT count(*) FROM information_schema.tables WHERE table_schema IN ('his', 'varve_store')" 0
    expect_query "SELECT load_id, table_name, mode FROM varve_meta.loads ORDER BY 1" 5,other,drop 6,t,drop

    write_lines new.csv code,w 2,x
    try varve load t new.csv --key code --at 2023-01-01 --format jsonl
    expect_stdout '"load":7' '"added":1' '"suppressed":0'
    try varve show t --format csv
    expect_rows code,w 2,x
    varve undo t
    varve verify
}

@test "the file shrinks, and a second drop only finishes the first" {
    wide_days t 2
    expect_shrinking varve drop t --yes
    try varve drop t --yes --format jsonl
    expect_stdout '"load":3'
    expect_stderr "dropped before"
    try varve drop u --yes
    expect_status 2
    expect_stderr "there is no table"
}

@test "the model, a contract or a view keeps a table, and is named" {
    write_lines varve.yml "tables: {t: {key: [id]}, u: {key: [id]}}" "views: {v: {sql: SELECT id AS u FROM his.t}}" \
        "contracts: [{version: 1, tables: {p: {from: u, columns: [id]}}}]"
    load_days t "id 1"
    load_days u "id 1"
    try_refused varve drop t --yes
    expect_stderr "varve.yml lists t"
    rm varve.yml
    engine_sql "CREATE VIEW his.mine AS SELECT * FROM his.t_keys" "CREATE VIEW his.alike AS SELECT id AS t FROM his.u"
    try_refused varve drop u --yes
    expect_stderr "contract version 1 reads u"
    try_refused varve drop t --yes
    expect_stderr "views exposed.v, his.mine"
    refute_stderr alike

    engine_sql "DROP VIEW his.mine"
    write_lines varve.yml "views: {v: null}"
    try varve drop t --yes
    expect_status 0
    expect_stderr "exposed.v: remove view"
}

@test "a dropped snapshot stays in the registry, and keeps nothing else" {
    model "key: [id]"
    load_days t "id,v 1,a"
    rm varve.yml
    varve snapshot create --date 2024-01-01
    varve snapshot create --date 2024-01-02
    try_refused varve drop t --yes
    expect_stderr "snapshots 1, 2" "varve snapshot drop 1"
    expect_confirmation "snapshot 1 holds 1 row of t" varve snapshot drop 1
    expect_equal "$(varve snapshot list --format jsonl | grep -c '"dropped_at":"')" 1
    expect_equal "$(varve snapshot list --format jsonl | grep -c '"dropped_at":null')" 1
    try varve show t --snapshot 1
    expect_status 2
    expect_stderr "snapshot 1 was dropped"
    try_unwritten varve snapshot drop 1 --yes
    expect_status 2
    try varve snapshot drop --yes
    expect_status 2
    try varve snapshot create --date 2024-01-03 --format csv
    expect_stdout 3,2024-01-03
    varve snapshot verify
}

@test "a dropped snapshot leaves its contract's view" {
    model "key: [id]" "contracts: [{version: 1, tables: {t: {columns: [id]}}}]"
    load_days t "id 1"
    varve snapshot create --date 2024-01-01
    varve snapshot create --date 2024-01-02
    varve snapshot drop 1 --yes
    expect_query "SELECT * FROM pub_v1.t_snapshots" 2,1
}
