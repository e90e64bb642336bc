#!/usr/bin/env bats
# show, history, changes and log.

load ../helpers

setup() {
    common_setup
    write_lines varve.yml "tables: {t: {key: [id], columns: {id: {type: integer}}}}"
    write_lines a.csv id,v 10,A 2,A
    write_lines b.csv id,v,w 2,B,x 3,A,
    varve load t a.csv --at 2024-01-01
    varve load t b.csv --at 2024-01-03
}

@test "show gives a time's rows in key order, and the columns known then" {
    try varve show t --at 2024-01-02 --format csv
    expect_rows id,v,w 2,A, 10,A,
    try varve show t --known-at 1 --format csv
    expect_rows id,v 2,A 10,A
}

@test "changes defaults to the latest load" {
    try varve changes t --format csv
    expect_rows _change,_changed,id,v,w 'changed,"v,w",2,B,x' added,,3,A, removed,,10,A,
}

@test "history converts a key to its type, and never rounds it" {
    try varve history t 010 --format csv
    expect_stdout "10,A,,2024-01-01 00:00:00,2024-01-03 00:00:00"
    try varve history t 2.4
    expect_status 2
    try varve history t 2 3
    expect_status 2
}

@test "an unknown load is a usage error" {
    try varve show t --known-at 9
    expect_status 2
    try varve changes t --load 9
    expect_status 2
}

@test "the log of a missing warehouse is empty and creates nothing" {
    empty_warehouse
    try_unwritten varve log --format jsonl
    expect_status 0
    expect_rows
}
