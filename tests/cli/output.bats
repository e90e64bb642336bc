#!/usr/bin/env bats

load ../helpers

setup() {
    common_setup
    write_lines a.csv id,name 1,Ada
}

load_table() {
    varve load t a.csv --key id --at 2024-01-01 "$@" >/dev/null
}

@test "the ending of --output gives the format, and permissions survive" {
    load_table
    install -m 600 /dev/null out.csv
    varve show t --output out.csv
    cmp a.csv out.csv
    expect_equal "$(stat -c %a out.csv)" 600
}

@test "a failure leaves the earlier file and no draft" {
    load_table
    write_lines out.csv precious
    try varve show nothing --output out.csv
    expect_stderr nothing
    expect_equal "$(cat out.csv)" precious
    expect_equal "$(find . -name '.varve-??????')" ""
}

@test "--output may be standard output or a pipe" {
    load_table
    varve show t --format csv --output /dev/stdout | cmp - a.csv
    varve show t --format csv --output /dev/fd/4 4>&1 | cmp - a.csv
}

@test "--output never replaces a warehouse or an extract" {
    load_table --db store
    try varve query "SELECT 1" --format csv --output store
    expect_status 2
    expect_stderr "would overwrite a warehouse"
    try varve load t a.csv --db store --output ./a.csv
    expect_status 2
    varve show t --db store --format csv | cmp - a.csv
}

@test "an output problem stops a load before it writes" {
    try varve load t a.csv --key id --output missing/report.csv
    expect_status 1
    try varve load t a.csv --key id --output report.xlsx
    expect_status 2
    expect_no_file warehouse.duckdb
}

@test "a full disk is an error" {
    load_table
    try varve show t --output /dev/full
    expect_status 1
    expect_stderr "No space left"
}

@test "a closed pipe ends quietly" {
    load_table
    try bash -o pipefail -c 'varve query "FROM range(500000)" --format csv | head -n 1'
    expect_status 0
    expect_rows range
    refute_stderr error
}

@test "SIGINT and SIGTERM stop a query with 130 and 143" {
    load_table
    mkfifo rows
    for signal in 2 15; do
        varve query "FROM range(5000000)" --format csv >rows 2>errors 3>&- &
        local ended=0
        { read -r _ && kill "-$signal" $! && cat >/dev/null; } <rows
        wait $! || ended=$?
        expect_equal "$ended" $((128 + signal))
    done
}
