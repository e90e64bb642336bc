#!/usr/bin/env bats
# Model changes over existing history.

load ../../helpers

setup() {
    common_setup
    write_lines a.csv id,n,code 1,5,007
    write_lines b.csv id,n,code 1,6,007
    varve load t a.csv --key id --at 2024-01-01
    varve load t b.csv --at 2024-01-02
}

@test "a type change that would lose a value names it" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {code: {type: integer}}}}"
    try varve apply
    expect_status 2
    expect_stderr "column code" '"007"'
}

@test "versions survive retyping and untracking, and the same values start no new one" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {n: {type: integer, on_change: ignore}}}}"
    varve apply
    varve load t b.csv --at 2024-01-03
    varve verify
    try varve query "SELECT n + 1 AS n FROM his.t ORDER BY _version" --format csv
    expect_rows n 6 7
}
