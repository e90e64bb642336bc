#!/usr/bin/env bats
# Files that carry their own times: --at name and --at mtime.

load ../helpers

setup() {
    common_setup
    write_lines t-2024-01-01.csv id,v 1,A
    write_lines t-2024-01-02.csv id,v 1,B
    write_lines t-2024-01-03.csv id,v 1,C
}

spoil_second_file() {
    write_lines t-2024-01-02.csv id,v 1,B 1,X
}

expect_loads() {
    expect_query "SELECT _load, v FROM his.t ORDER BY _valid_from, id" "$@"
}

@test "a series loads oldest first, and running it again writes nothing" {
    varve load t t-2024-01-03.csv t-2024-01-01.csv t-2024-01-02.csv --key id --at name
    expect_loads 1,A 2,B 3,C
    try_unwritten varve load t t-*.csv --at name
    expect_status 0
    expect_stderr "3 of the 3 deliveries"
}

@test "files with one time are parts of one load" {
    write_lines u-2024-01-01.csv id,v 2,Z
    varve load t ./*-01.csv --key id --at name
    expect_loads 1,A 1,Z
}

@test "a refused file stops the series, and the same command resumes it" {
    spoil_second_file
    try varve load t t-*.csv --key id --at name
    expect_status 3
    expect_stdout t-2024-01-01.csv
    expect_stderr t-2024-01-02.csv resumes --keep-going
    expect_loads 1,A
    write_lines t-2024-01-02.csv id,v 1,B
    varve load t t-*.csv --key id --at name
    expect_loads 1,A 2,B 3,C
}

@test "--keep-going passes over a refused file, which can land late once mended" {
    spoil_second_file
    try varve load t t-*.csv --key id --at name --keep-going
    expect_status 3
    expect_stderr t-2024-01-02.csv "1 of 3 deliveries"
    expect_versions 1,A,1,3 1,C,3,
    write_lines t-2024-01-02.csv id,v 1,B
    varve load t t-*.csv --at name
    expect_loads 1,A 3,B 2,C
}

@test "a corrected file does not come back with the next run" {
    write_lines fix.csv id,v 1,Z
    varve load t t-*.csv --key id --at name
    varve load t fix.csv --at 2024-01-02
    varve load t t-*.csv --at name
    expect_versions 1,A,1,2 1,Z,2,3 1,C,3,
}

@test "--at mtime goes by the files' times, not their names" {
    touch -d 2024-02-09T00:00:00Z t-2024-01-01.csv
    touch -d 2024-02-07T00:00:00Z t-2024-01-02.csv
    varve load t t-2024-01-0[12].csv --key id --at mtime
    expect_versions 1,B,7,9 1,A,9,
}

@test "a name without a date stops the series before its first load" {
    write_lines undated.csv id,v 1,D
    try_unwritten varve load t t-*.csv undated.csv --key id --at name
    expect_status 2
    expect_stderr undated.csv "--at mtime"
}

@test "in a dry run each delivery meets the ones before it, also past a refusal" {
    spoil_second_file
    try_refused varve load t t-*.csv --key id --at name --keep-going --dry-run --format csv
    expect_equal "$(cut -d, -f1,7,13,14 <<<"$output" | tail -n +2 | xargs)" \
        "1,t-2024-01-01.csv,1,0 2,t-2024-01-03.csv,0,1"
    expect_stderr "dry run"
}
