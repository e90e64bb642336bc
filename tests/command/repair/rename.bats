#!/usr/bin/env bats
# `varve rename`: nothing but the name changes.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

answers() {
    local question
    for question in history "history --known-at 2" "show --snapshot 1" errors "history --style dbt"; do
        # shellcheck disable=SC2086
        varve $question "$1" --format csv
    done
}

@test "the history, log, snapshots, erasures and a series' memory follow the name" {
    local settings="key: [id], persist: true, bad_rows: reject, styles: [yres, bragi], columns: {n: {type: integer}}"
    model "$settings"
    write_lines 2024-01-01.csv id,v,n 1,a,1 2,a,1
    write_lines 2024-01-03.csv id,v,n 1,b,1 2,a,1 3,c,x
    varve load t 2024-01-0?.csv --at name
    varve erase t 2 --yes
    varve snapshot create --date 2024-01-01
    local before name='Odd "na/me"'
    before=$(answers t)
    write_lines varve.yml "tables: {'$name': {$settings}}"
    try_unwritten varve rename t "$name" --dry-run
    expect_status 0
    varve rename t "$name"
    expect_equal "$(answers "$name")" "$before"
    expect_query "SELECT count(*) FROM information_schema.tables WHERE table_name LIKE 't\_%' ESCAPE '\'" 0
    expect_query 'SELECT v FROM his."Odd ""na/me""_latest"' b

    write_lines 2024-01-02.csv id,v,n 1,late,1 2,back,1
    try varve load "$name" 2024-01-0?.csv --at name --format jsonl
    expect_stdout '"load":1,' '"load":2,' '"load":5,' '"suppressed":1'
    write_lines varve.yml "tables: {t: {$settings}}"
    varve rename "$name" t
    varve rename t T
    varve undo t 2
    expect_query 'SELECT v FROM his."T_current"' late
    varve verify
    varve snapshot verify
}

@test "the model file's views and references must have the new name, and go along" {
    write_lines varve.yml "tables: {t: {key: [id]}, o: {key: [id], references: {t: [id]}}}" \
        "views: {v: {sql: SELECT id FROM his.t_current, persist: true}, w: {sql: SELECT id FROM exposed.v}}"
    load_days t "id 1"
    load_days o "id 1"
    try_refused varve rename t u
    expect_stderr "lists t"
    sed -i 's/{t: {key/{u: {key/' varve.yml
    try_refused varve rename t u
    expect_stderr "exposed.v"
    sed -i 's/his.t_/his.u_/' varve.yml
    try_refused varve rename t u
    expect_stderr "references"
    sed -i 's/{t: \[id/{u: [id/' varve.yml
    varve rename t u
    expect_query "SELECT id FROM exposed.w" 1
    try varve apply
    expect_stderr "already matches"
}

@test "a name that is taken is refused, unless only apply has made its table" {
    model "key: [id]"
    load_days t "id 1"
    rm varve.yml
    varve load u t-1.csv --key id
    try_refused varve rename t U
    expect_stderr "there is a table u already"
    local name
    for name in t u_current " "; do
        try_unwritten varve rename t "$name"
        expect_status 2
    done
    engine_sql "CREATE VIEW his.mine_keys AS SELECT 1 AS one"
    try_unwritten varve rename t mine
    expect_stderr "his.mine_keys" hint:
    expect_query "SELECT one FROM his.mine_keys" 1

    write_lines varve.yml "tables: {w: {key: [id]}}"
    varve apply
    varve rename t w
    expect_query "SELECT id FROM his.w_current" 1
    try varve undo w 3
    expect_status 2
    expect_stderr "is a rename" "varve rename"
}

@test "a sync knows its files under the new name" {
    model "key: [id], source: {files: '2024-*.csv', at: name}"
    write_lines 2024-01-01.csv id 1
    write_lines 2024-01-02.csv id,v 1,a 1,b
    run -3 varve sync
    varve sync --dismiss 2024-01-02.csv
    sed -i 's/{t:/{u:/' varve.yml
    varve rename t u
    try varve sync
    expect_status 0
    expect_rows
    varve status
}
