#!/usr/bin/env bats
# `varve maintain` on every engine. tests/engine/postgres/ and tests/trino/ have more.

load ../../helpers
load maintain

# The values that start with A or Z are the bounds of their files.
story() {
    cat >varve.yml <<'YAML'
tables:
  p: {key: [id], persist: true, bad_rows: reject, columns: {n: {type: integer}}}
  c: {key: [id], references: {p: [p]}}
views:
  names: {sql: "SELECT id, v FROM his.p", persist: true}
YAML
    load_days p "id,n,v Zquixote,1,Adulcinea k2,2,rocinante k3,3,c" \
        "id,n,v Zquixote,1,Zsancho k2,2,b k3,3,c" "id,n,v Zquixote,x,windmill k2,2,b k3,3,c"
    load_days c "id,p,what 1,k2,Zbasin 2,Zquixote,Alance"
}

answers() {
    local words
    for words in log "history p" "history p --known-at 2" "history c" "errors p" objects; do
        # shellcheck disable=SC2086
        varve $words --format csv || return
    done
}

@test "an erased key leaves the files, once, and no answer changes" {
    story
    try varve erase p Zquixote --yes
    if [[ $ENGINE != duckdb ]]; then
        expect_stderr "varve maintain"
        expect_in_files Zquixote Adulcinea Zsancho windmill
    fi
    local before
    before=$(answers)
    try_unwritten varve maintain --dry-run --format csv
    expect_stdout ,purge,planned,
    try varve maintain --format csv
    expect_status 0
    expect_stdout ,purge,done,
    refute_stdout c__versions,purge
    refute_in_files Adulcinea Zsancho windmill
    expect_in_files rocinante Zquixote # which c still refers to
    expect_equal "$(answers)" "$before"

    try varve maintain --format csv
    expect_status 0
    expect_equal "$(reported purge)$(reported compact)" ""
    FIRST_DAY=4 load_days p "id,n,v Zquixote,1,again k2,2,d k3,3,c"
    varve undo p
    varve verify
}

@test "a cascade, a column, a prune, a rebuild and a drop leave the files too" {
    story
    [[ $ENGINE != postgres ]] || engine_sql ANALYZE
    varve erase p Zquixote --cascade --yes
    varve maintain
    refute_in_files Zquixote Adulcinea Zsancho windmill Alance

    varve prune p --before 2024-01-03 --yes
    varve maintain p
    refute_in_files rocinante

    expect_in_files Zbasin
    varve erase c --column what --yes
    varve rebuild c --yes
    sed -i 's/^  c:/  d:/' varve.yml
    varve rename c d
    varve maintain d
    refute_in_files Zbasin

    write_lines e.csv id,v 1,Zmambrino
    varve load e e.csv --key id --at 2024-01-01 --source Zcervantes
    expect_in_files Zmambrino Zcervantes
    varve drop e --yes
    varve maintain e
    refute_in_files Zmambrino Zcervantes
    varve verify
}

@test "the last key leaves an empty table's files, and only a named table is purged" {
    write_lines varve.yml "tables: {t: {key: [id]}, t__u: {key: [id]}}"
    load_days t "id,v Zquixote,a"
    load_days t__u "id,v Zsancho,a k,b"
    varve erase t Zquixote --yes
    varve erase t__u Zsancho --yes
    varve maintain T
    refute_in_files Zquixote
    [[ $ENGINE == duckdb ]] || expect_in_files Zsancho
    try varve maintain --format csv
    expect_stdout ,purge,done,
    refute_stdout .t__versions,purge
    refute_in_files Zsancho
    expect_query "SELECT id FROM his.t__u" k
}

@test "it refuses what it does not know, and starts no warehouse" {
    try_unwritten varve maintain
    expect_status 1
    expect_stderr hint: "varve load"
    write_lines varve.yml "tables: {customer: {key: [id]}}"
    load_days customer "id 1"
    try varve maintain costumer
    expect_status 2
    expect_stderr "did you mean customer"
    try varve maintain --keep-files soon
    expect_status 2
    expect_stderr "--keep-files cannot be" "2 days"
}

@test "a file shrinks by its free blocks, and loses what a killed erasure left" {
    only_on duckdb "a server has no such file"
    story
    engine_sql "CREATE TABLE filler AS SELECT md5(CAST(range AS VARCHAR)) AS v FROM range(200000)" CHECKPOINT \
        "CREATE TABLE kept AS SELECT md5(CAST(range AS VARCHAR)) AS v FROM range(20000)" CHECKPOINT "DROP TABLE filler"
    local size step
    size=$(stat -c %s warehouse.duckdb)
    try varve maintain --format csv
    expect_equal "$(reported compact)" warehouse
    (($(stat -c %s warehouse.duckdb) < size / 2))
    expect_query "SELECT count(*) FROM kept" 20000

    for step in $(seq 200); do
        VARVE_FAULT=$step:kill varve erase p Zquixote --yes 2>/dev/null || true
        [[ $(varve log --format csv) != *erase* ]] || break
    done
    expect_in_files Adulcinea
    varve maintain
    refute_in_files Adulcinea
}

@test "small files are joined, and replaced ones stay for as long as asked" {
    only_on trino "only Iceberg keeps such files"
    write_lines varve.yml "tables: {t: {key: [id]}}"
    load_days t "id,v 1,a 2,b" "id,v 1,c 2,b"
    try varve maintain --format csv
    expect_stdout 'varve_meta.loads,compact,done,' varve_store.t__versions,compact,done
    expect_equal "$(reported expire)" ""
    expect_equal "$(engine_sql "SELECT count(*) FROM varve_store.\"t__versions\$files\"")" 1
    try varve maintain t --keep-files 0 --format csv
    expect_equal "$(reported compact)" ""
    expect_equal "$(engine_sql "SELECT count(*) FROM varve_store.\"t__versions\$snapshots\"")" 1
    varve undo t
    expect_versions 1,a,1, 2,b,1,
}

@test "an erased key's imported ids and satellite rows leave the files" {
    write_lines varve.yml "tables: {t: {key: [id], styles: {vault: {persist: true}}}}"
    write_lines snapshot.csv id,dbt_scd_id,dbt_valid_from,dbt_valid_to Zquixote,Zwindmill,2024-01-01, k2,b,2024-01-01,
    varve import t snapshot.csv --style dbt
    expect_in_files Zquixote Zwindmill
    varve erase t Zquixote --yes
    varve maintain
    refute_in_files Zquixote Zwindmill
}
