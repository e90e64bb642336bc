#!/usr/bin/env bats
# `varve erase`: nothing of the key is left, and everything else is as it was.
# shellcheck disable=SC2154  # bats's `run` sets output

load ../helpers

three_days() {
    write_lines varve.yml 'tables:' \
        '  t: {key: [id], persist: true, bad_rows: reject, columns: {n: {type: integer}}}' \
        'views: {names: {sql: "SELECT id, v FROM his.t", persist: true}}' \
        'contracts: [{version: 1, tables: {t: {columns: [id, v]}}}]'
    write_lines 1.csv id,v,n 1,a,1 Quixote,Dulcinea,1
    write_lines 2.csv id,v,n 1,b,1 Quixote,Rocinante,Windmill
    write_lines 3.csv id,v,n 1,b,1 Quixote,Sancho,2
    local day
    for day in 1 2 3; do
        VARVE_SIEVE=64 varve load t "$day.csv" --at "2024-01-0$day"
    done
}

@test "an erased key is in no version, rejected row, view, snapshot or byte" {
    three_days
    varve snapshot create --date 2024-01-01
    varve snapshot create --date 2023-01-01
    local text log
    for text in Quixote Dulcinea Windmill Sancho; do is_stored "$text"; done
    log=$(varve log --format csv)

    try_unwritten varve erase t Quixote
    expect_status 2
    expect_stderr --yes
    try varve erase t Quixote --dry-run
    expect_stderr "snapshot 1, table t" "dry run"
    is_stored Sancho

    try varve erase t Quixote --yes --format jsonl
    expect_status 0
    expect_stdout '"mode":"erase"' '"rows":2' '"rejected":1'
    expect_stderr "snapshot 1, table t, held the key: its rows go from 2 to 1"
    refute_stderr "snapshot 2"
    refute_stored Quixote Dulcinea Rocinante Windmill Sancho
    expect_no_file warehouse.duckdb.t.cache
    expect_versions 1,a,1,2 1,b,2,
    expect_query "SELECT count(*) FROM his.t_keys" 1
    expect_equal "$(varve log --format csv | head -n 4)" "$log"
    try varve changes t --format csv
    expect_rows _change,_changed,id,v,n
    varve verify
    varve snapshot verify
}

@test "later loads leave the key out until it is lifted" {
    three_days
    varve erase t Quixote --yes
    local day
    for day in 4 5 6; do
        try env VARVE_SIEVE=64 varve load t "$((day - 3)).csv" --at "2024-01-0$day" --bad-rows refuse --format jsonl
        expect_stdout '"rows":2' '"rejected":0,"suppressed":1'
    done
    varve undo t 3
    refute_stored Quixote Windmill
    try varve erase t Quixote --yes --format jsonl
    expect_stdout '"load":4,'
    varve erase t Quixote --lift
    varve load t 3.csv --at 2024-01-07
    expect_query "SELECT v, _key_id, _version FROM his.t WHERE id = 'Quixote'" Sancho,3,1
    varve verify
}

@test "an erased row still speaks for its partition and its batch, and an empty partition goes" {
    write_lines varve.yml 'tables: {t: {key: [id, v], partition: [id], batch_column: day, max_deletes: 9}}'
    write_lines 1.csv id,v,day 1,home,2024-01-01 1,work,2024-01-01 Quixote,home,2024-01-01
    write_lines 2.csv id,v,day 1,home,2024-01-02 Quixote,home,2024-01-03
    varve load t 1.csv
    varve erase t 1 home --yes
    varve erase t Quixote home --yes
    varve load t 2.csv
    expect_versions 1,work,1,2
    refute_stored Quixote
    varve verify
}

@test "a typed key is erased by value, and an import does not bring it back" {
    write_lines varve.yml 'tables: {t: {key: [id], mode: delta, hash: md5, columns: {id: {type: integer}}}}'
    write_lines 1.csv id,v 1,a 7,Quixote
    varve load t 1.csv --at 2024-01-01
    varve history t --style dbt --output dbt.csv
    varve erase t 007 --yes
    varve undo t
    try varve import t dbt.csv --style dbt --format jsonl
    expect_stdout '"suppressed":1'
    refute_stored Quixote
    sed -i s/integer/double/ varve.yml
    try_unwritten varve apply
    expect_status 2
    expect_stderr "while keys are erased"
}

@test "a new key does not inherit the coverage of an erased one" {
    write_lines 1.csv id,v 1,a 2,b
    write_lines 2.csv id,v 3,c
    varve load t 1.csv --key id --mode delta --at 2024-01-05
    varve erase t 2 --yes
    varve load t 2.csv --at 2024-01-01
    expect_versions 1,a,5, 3,c,1,
}

@test "a wrong key, a needless lift and an undo of the erasure are refused" {
    write_lines 1.csv id,v 1,a 2,b
    varve load t 1.csv --key id --at 2024-01-01
    varve erase t 2 --yes
    local words
    for words in "erase t 3 --yes" "erase t 1 2 --yes" "erase t 1 --lift" "erase u 1 --yes" "undo t 2"; do
        # shellcheck disable=SC2086
        try_unwritten varve $words
        expect_status 2
        expect_stderr hint:
    done
}

@test "a damaged snapshot keeps its digest" {
    write_lines 1.csv id,v 1,a 2,b
    varve load t 1.csv --key id --at 2024-01-01
    varve snapshot create --date 2024-01-01
    engine_sql "UPDATE varve_store.t__versions SET v = 'x' WHERE id = '1'"
    try varve erase t 2 --yes
    expect_status 0
    expect_stderr "damaged before"
    try varve snapshot verify
    expect_status 1
}

@test "the new file has the old one's rights and hand-made objects, and leftovers are gone" {
    only_on duckdb "a server's files are not varve's"
    three_days
    engine_sql "CREATE SEQUENCE s START 5" "CREATE TABLE p (a INT PRIMARY KEY DEFAULT nextval('s'))" \
        "CREATE TABLE a_child (a INT REFERENCES p (a))" "INSERT INTO p DEFAULT VALUES" \
        "INSERT INTO a_child VALUES (5)" "CREATE MACRO twice(x) AS 2 * x" "COMMENT ON TABLE p IS 'mine'" \
        "CREATE TABLE gone (a INT)" "CREATE VIEW broken AS FROM gone" "DROP TABLE gone" \
        "CREATE VIEW mine AS SELECT twice(a) FROM a_child, his.t_current"
    chmod 640 warehouse.duckdb
    mkdir warehouse.duckdb.tmp
    echo Quixote >warehouse.duckdb.tmp/duckdb_temp_storage_DEFAULT-0.tmp
    varve erase t Quixote --yes
    local objects
    objects=$(varve objects --format csv)
    refute_stored Quixote
    expect_equal "$(stat -c %a warehouse.duckdb)" 640
    expect_query "FROM mine" 10
    expect_query "SELECT comment FROM duckdb_tables() WHERE table_name = 'p'" mine
    varve load t 3.csv --at 2024-01-04
    expect_equal "$(varve objects --format csv)" "$objects"
}

@test "after a lift, a delivery that lost the key is no repeat, but only once" {
    empty_warehouse
    rm -f varve.yml
    write_lines both.csv id,v 1,A 2,A
    varve load t both.csv --key id --at 2024-01-01
    varve erase t 1 --yes
    varve load t both.csv --at 2024-01-05
    varve erase t 1 --lift
    varve load t both.csv --at 2024-01-05
    expect_versions 1,A,5, 2,A,1,
    try_unwritten varve load t both.csv --at 2024-01-05
    varve load t both.csv --at 2024-01-01
    expect_versions 1,A,1, 2,A,1,
}
