#!/usr/bin/env bats
# What a load does with files, columns and times. tests/property covers the timeline's arithmetic.

load ../../helpers

setup() {
    common_setup
    write_lines a.csv id,v 1,A
    write_lines b.csv id,v 1,B
}

@test "a late file holds until the next statement, though that one changed nothing" {
    varve load t a.csv --key id --at 2024-01-01
    varve load t a.csv --at 2024-01-04
    varve load t b.csv --at 2024-01-03
    expect_versions 1,A,1,3 1,B,3,4 1,A,4,
}

@test "a repeat writes nothing, unless a correction came between" {
    varve load t a.csv --key id --at 2024-01-01
    try_unwritten varve load t a.csv --at 2024-01-01 --format csv
    expect_status 0
    expect_stdout $'\n1,t,full,'
    expect_stderr "loaded before"
    varve load t b.csv --at 2024-01-01
    varve load t a.csv --at 2024-01-01
    expect_versions 1,A,1,
}

@test "a dry run reports the changes and writes nothing, not even a new warehouse" {
    try_unwritten varve load t a.csv --key id --dry-run
    expect_status 0
    varve load t a.csv --key id --at 2024-01-01
    try_unwritten varve load t b.csv --dry-run --format csv
    expect_status 0
    expect_stdout ",1,0,1,0,"
    expect_stderr "dry run"
}

@test "several files are one delivery, and each row keeps its file and line" {
    write_lines c.csv v,id C,2 D,3
    varve load t a.csv c.csv --key id
    expect_query "SELECT id, v, _load, _source, _line FROM his.t ORDER BY id" \
        1,A,1,a.csv,2 2,C,1,c.csv,2 3,D,1,c.csv,3
    try_refused varve load t a.csv b.csv
    expect_stderr "a.csv line 2, b.csv line 2"
}

@test "standard input loads from a pipe, and has no name to take a time from" {
    printf 'id,v\n1,A\n' | varve load t - --key id
    expect_query "SELECT v, _source FROM his.t" A,stdin
    try_unwritten varve load t - --at name <b.csv
    expect_status 2
    expect_stderr "standard input" "--at 2024"
}

@test "the first load remembers its key and --mode delta" {
    write_lines c.csv id,v 2,C
    varve load t a.csv --key id --mode delta --at 2024-01-01
    varve load t c.csv --at 2024-01-02
    expect_versions 1,A,1, 2,C,2,
    try_unwritten varve load t b.csv --key v
    expect_status 2
    expect_stderr "the key of t is id, not v" "varve rebuild t --key v"
}

@test "a renamed column is refused with a hint at aliases, and with one starts no version" {
    write_lines old.csv id,name 1,Ada
    write_lines new.csv id,full_name 1,Ada
    varve load t old.csv --key id --at 2024-01-01
    try_refused varve load t new.csv --at 2024-01-02
    expect_stderr new.csv '"name"' full_name aliases
    write_lines varve.yml "tables: {t: {key: id, columns: {name: {aliases: [full_name]}}}}"
    varve load t new.csv --at 2024-01-02
    expect_query "SELECT name, _version FROM his.t" Ada,1
}

@test "a new column is NULL in the past and due from then on, but not in a late file" {
    write_lines wide.csv id,v,w 1,A,x
    varve load t a.csv --key id --at 2024-01-01
    varve load t wide.csv --at 2024-01-03
    try_refused varve load t b.csv --at 2024-01-04
    expect_stderr 'column "w" is missing' "--missing-columns empty"
    varve load t b.csv --at 2024-01-04 --missing-columns empty
    try varve load t b.csv --at 2024-01-02
    expect_status 0
    expect_stderr 'lacks column "w"'
    expect_query "SELECT v, w FROM his.t ORDER BY _version" A, B, A,x B,
}

@test "without a key all columns are the key, and equal rows need --duplicates" {
    write_lines twice.csv id,v 1,B 1,B
    try varve load t a.csv --at 2024-01-01
    expect_stderr "has no key" "--key id"
    try_refused varve load t twice.csv --at 2024-01-02
    expect_stderr "line 2, line 3" "--duplicates first"
    varve load t twice.csv --at 2024-01-02 --duplicates first
    expect_query "SELECT v, _version, _is_current FROM his.t ORDER BY v" A,1,false B,1,true
}

@test "without a key the required columns are the key" {
    write_lines varve.yml "tables: {t: {columns: {id: {required: true}}}}"
    varve load t a.csv --at 2024-01-01
    varve load t b.csv --at 2024-01-02
    expect_query "SELECT v, _version FROM his.t ORDER BY v" A,1 B,2
}

@test "the views go into the table's schema, and times into its zone" {
    write_lines varve.yml "tables: {t: {key: id, schema: archive, time_zone: Europe/Oslo}}"
    TZ=Asia/Tokyo varve load t a.csv --at 2024-01-02
    expect_query "SELECT v, _valid_from FROM archive.t" "A,2024-01-01 23:00:00"
    expect_query "SELECT count(*) FROM information_schema.tables WHERE table_schema = 'his'" 0
}

@test "a model that differs stops the load and points to apply, which refuses another key" {
    varve load t a.csv --key id --at 2024-01-01
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {on_change: ignore}}}}"
    try_unwritten varve load t b.csv
    expect_status 2
    expect_stderr "column v" "varve apply"
    write_lines varve.yml "tables: {t: {key: v}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr key "varve rebuild t"
}

@test "a misspelt setting, a bad time and a missing file leave no warehouse" {
    try_unwritten varve load t a.csv --key id --at yesterday
    expect_status 2
    expect_stderr '"yesterday" is not a time' hint:
    try_unwritten varve load t a.csv absent.csv --key id
    expect_status 1
    expect_stderr absent.csv
    write_lines varve.yml tables: "  t:" "    max_delete: 5"
    try_unwritten varve load t a.csv --key id
    expect_status 2
    expect_stderr "line 3" max_deletes
}
