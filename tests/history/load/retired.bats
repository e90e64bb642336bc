#!/usr/bin/env bats
# A column that the source has dropped: `retired: true`.

load ../../helpers

SETTINGS='key: [id]'

# model [SETTINGS_OF_OLD]: of the table t(id, v, old), with $SETTINGS, and $REST after it.
model() {
    write_lines varve.yml "tables:" "  t: {$SETTINGS, columns: {id: {}, v: {}, old: {${1-}}}}" "${REST-}"
}

retire() {
    model "retired: true" && varve apply
}

# deliver DAY LINE...
deliver() {
    write_lines day.csv "${@:2}" && varve load t day.csv --at "2024-01-0$1"
}

# expect_history LINE...: each version as id,v,old,from,to.
expect_history() {
    expect_query 'SELECT id, v, "old", CAST(extract(day FROM _valid_from) AS integer) AS first_day,
                         CAST(extract(day FROM _valid_to) AS integer) AS last_day
                  FROM his.t ORDER BY id, _version' "$@"
}

@test "once it is applied, the column's absence starts no version, and new versions lack it" {
    model
    deliver 1 id,v,old 1,a,x 2,b,y
    deliver 2 id,v,old 1,a,z 2,b,y
    try_refused deliver 3 id,v 1,a 2,b
    expect_stderr 'column "old" is missing' "retired: true" "varve apply"
    model "retired: true"
    try_unwritten deliver 3 id,v 1,a 2,b
    expect_status 2
    expect_stderr "retired: false -> true"
    varve apply
    deliver 3 id,v 1,a 2,b
    rm varve.yml
    deliver 4 id,v,old 1,a,other 2,c,other 2,c,"no duplicate"
    varve load t --query "SELECT '3' AS id, 'd' AS v, 'other' AS \"old\"" --mode delta --at 2024-01-05
    expect_history 1,a,x,1,2 1,a,z,2, 2,b,y,1,4 2,c,,4, 3,d,,5,
    varve verify
}

@test "past values survive late files, corrections and their undoing" {
    model
    deliver 2 id,v,old 1,a,x 2,b,y
    deliver 5 id,v,old 1,a,z 2,b,y
    retire
    deliver 3 id,v 1,q 2,q
    deliver 1 id,v 1,a 2,b
    expect_history 1,a,x,1,3 1,q,,3,5 1,a,z,5, 2,b,y,1,3 2,q,,3,5 2,b,y,5,
    varve undo t 3
    deliver 5 id,v 1,a 2,c
    expect_history 1,a,x,1,5 1,a,z,5, 2,b,y,1,5 2,c,,5,
    varve undo t
    expect_history 1,a,x,1,5 1,a,z,5, 2,b,y,1,
    varve verify
}

@test "versions that come to meet stay apart if standing loads gave them different values" {
    model
    deliver 1 id,v,old 1,a,x 2,a,x
    deliver 2 id,v,old 1,b,y 2,b,y
    deliver 3 id,v,old 1,a,z 2,a,z
    retire
    deliver 2 id,v 1,a 2,b
    expect_history 1,a,x,1,3 1,a,z,3, 2,a,x,1,2 2,b,y,2,3 2,a,z,3,
    varve undo t 4
    varve undo t 2
    expect_history 1,a,x,1,3 1,a,z,3, 2,a,x,1,3 2,a,z,3,
    varve verify
}

@test "a late file without the column does not hide the value that a standing load repeated" {
    model
    deliver 2 id,v,old 1,a,y
    deliver 4 id,v,old 1,a,x
    deliver 6 id,v,old 1,a,x
    retire
    deliver 5 id,v 1,a
    varve undo t 2
    expect_history 1,a,y,2,6 1,a,x,6,
    varve verify
}

@test "a replacement warns that it withdraws the values, and its hint brings them back" {
    model
    deliver 1 id,v,old 1,a,x
    deliver 2 id,v,old 1,b,y
    retire
    try varve load t day.csv --replaces 2
    expect_status 0
    expect_stderr 'column "old" is retired' "replace this load in turn"
    expect_history 1,a,x,1,2 1,b,,2,
    model
    varve apply
    varve load t day.csv --replaces 4
    expect_history 1,a,x,1,2 1,b,y,2,
}

@test "a row that changes and changes back within one load does not get the value again" {
    model
    deliver 1 id,v,old 1,a,x 2,a,x
    retire
    write_lines batches.csv id,v,at {1,2},a,2024-01-02 1,b,2024-01-03 2,a,2024-01-03 {1,2},a,2024-01-04
    varve load t batches.csv --batch-column at
    write_lines events.csv id,v,at 2,b,2024-01-05 2,a,2024-01-06
    varve load t events.csv --mode delta --batch-column none --time-column at
    expect_history 1,a,x,1,3 1,b,,3,4 1,a,,4, 2,a,x,1,5 2,b,,5,6 2,a,,6,
}

@test "a column that comes back is compared again, whatever the sieve remembers" {
    export VARVE_SIEVE=64
    model "type: integer"
    deliver 1 id,v,old 1,a,1 2,b,2 3,c,3
    model "type: integer, retired: true"
    varve apply
    deliver 2 id,v,old 1,a,junk 2,b,2 3,c,3
    deliver 3 id,v,old 1,a,9 2,B,2 3,c,3
    model "type: integer"
    varve apply
    deliver 4 id,v,old 1,a,9 2,B,2 3,c,3
    expect_history 1,a,1,1,4 1,a,9,4, 2,b,2,1,3 2,B,,3,4 2,B,2,4, 3,c,3,1,
    varve verify
}

@test "a column that is retired from the start is neither stored nor imported" {
    model "retired: true"
    write_lines dbt.csv id,v,old,dbt_valid_from,dbt_valid_to 1,a,x,2024-01-01,
    try varve import t dbt.csv --style dbt
    expect_status 0
    expect_stderr 'column "old" is retired, and is not imported'
    deliver 2 id,v,old 1,a,x 2,b,y
    try varve show t --format csv
    expect_rows id,v 1,a 2,b
    model
    deliver 3 id,v,old 1,a,x 2,b,
    expect_history 1,a,,1,3 1,a,x,3, 2,b,,2,
}

@test "a key column and a required one cannot be retired" {
    write_lines day.csv id,v,old 1,a,x
    SETTINGS='key: [id, old]' model "retired: true"
    try_unwritten varve load t day.csv
    expect_status 2
    expect_stderr '"old" cannot be retired: it is part of the key'
    model "retired: true, required: true"
    try_unwritten varve load t day.csv
    expect_status 2
    expect_stderr '"old" cannot be retired: it is required'

    SETTINGS='mode: full'
    model
    varve load t day.csv
    try_unwritten retire
    expect_status 2
    expect_stderr "it is part of the key"
}

@test "snapshots, contracts, styles and --known-at still show the past values" {
    SETTINGS='key: [id], styles: [dbt], persist: true'
    REST='contracts: [{version: 1, tables: {t: {columns: [id, v, old]}}}]'
    model
    deliver 2 id,v,old 1,a,x 2,b,y
    varve snapshot create --date 2024-01-02
    retire
    write_lines day.csv id,v 1,a 2,c
    varve load t day.csv --contract 1 --at 2024-01-02
    try varve show t --snapshot 1 --format csv
    expect_rows id,v,old 1,a,x 2,b,y
    try varve show t --known-at 1 --format csv
    expect_rows id,v,old 1,a,x 2,b,y
    local view
    for view in pub_v1.t his.t_dbt his.t_current; do
        expect_query "SELECT id, v, \"old\" FROM $view ORDER BY id" 1,a,x 2,c,
    done
    varve snapshot verify
}

@test "a model whose contract lists a retired column can start another warehouse" {
    REST='contracts: [{version: 1, tables: {t: {columns: [id, v, old]}}}]'
    model "retired: true"
    deliver 1 id,v 1,a
    expect_query 'SELECT id, v, "old" FROM pub_v1.t' 1,a,
}

@test "printed SQL takes a stage without the column, and keeps its past values" {
    only_on duckdb postgres "tests/trino/script.bats runs the printed SQL there"
    load ../../command/sql/compare
    write_lines varve.yml "tables:" "  t: {key: [id]}"
    write_lines day.csv id,v,old 1,a,x 2,b,y
    varve load t day.csv --at 2024-01-02
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {old: {retired: true}}}"
    varve apply
    varve sql t --part setup --output setup.sql
    varve sql t --part load --output load.sql
    client setup.sql
    run_printed_load "2024-01-03 00:00:00" "('1', 'a'), ('2', 'c')"
    run_printed_load "2024-01-01 00:00:00" "('1', 'a'), ('2', 'b')"
    expect_history 1,a,x,1, 2,b,y,1,3 2,c,,3,
    varve verify
}
