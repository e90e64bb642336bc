#!/usr/bin/env bats
# `varve status`: schedules, and the troubles that a sync left open.

load ../../helpers

# deliveries SETTINGS TIME...: the table t, with a delivery at each time.
deliveries() {
    echo "tables: {t: {key: [id], batch_column: at, $1}}" >varve.yml
    { echo id,at && printf '1,%s\n' "${@:2}"; } >t.csv
    varve load t t.csv
}

# expect_at TIME STATUS ROW
expect_at() {
    try varve status --at "$1" --format csv
    expect_status "$2"
    expect_rows table,state,last_at,due_at,missing,detail "$3"
}

@test "a table is late once half its span, or its grace, has passed" {
    deliveries "every: 1 day" 2024-01-01 2024-01-02 2024-01-05
    local rest="2024-01-05 00:00:00,2024-01-06 00:00:00,2,\"missing 2024-01-03, 2024-01-04\""
    expect_at "2024-01-06 12:00" 0 "t,ok,$rest"
    expect_at "2024-01-06 12:01" 1 "t,late,$rest"
    expect_at "2024-01-02 01:00" 0 "t,ok,2024-01-02 00:00:00,2024-01-03 00:00:00,0,"
    sed -i 's/every:/grace: 1 hour, every:/' varve.yml
    expect_at "2024-01-06 01:01" 1 "t,late,$rest"
    sed -i 's/every:/retired: true, every:/' varve.yml
    expect_at 2025-01-01 0 "t,ok,2024-01-05 00:00:00,,0,retired"
}

@test "weekdays are those of the table's zone" {
    deliveries "every: weekday, time_zone: Pacific/Auckland" 2024-01-05 2024-01-08 2024-01-{10..12}
    expect_at 2024-01-14 0 "t,ok,2024-01-11 11:00:00,2024-01-14 11:00:00,1,missing 2024-01-09"
}

@test "after one month's end, the next is due at a month's end" {
    deliveries "every: 1 month, grace: 1 day" 2023-11-30 2024-01-31 2024-02-29
    expect_at 2024-03-31 0 "t,ok,2024-02-29 00:00:00,2024-03-31 00:00:00,1,missing 2023-12-31"
}

@test "only the last thirty deliveries count for what is missing" {
    deliveries "every: 1 day" 2023-12-01 2024-01-{01..30}
    expect_at 2024-01-30 0 "t,ok,2024-01-30 00:00:00,2024-01-31 00:00:00,0,"
    expect_at 2024-01-29 0 "t,ok,2024-01-29 00:00:00,2024-01-30 00:00:00,30,missing 2023-12-02 to 2023-12-31"
}

@test "a table with a schedule is late while no delivery stands" {
    echo "tables: {t: {key: [id], every: 1 day}}" >varve.yml
    try_unwritten varve status --format csv
    expect_status 1
    expect_stdout "t,late,,,0,no delivery yet"
    deliveries "every: 1 day" 2024-01-01
    varve undo t
    expect_at 2024-01-01 1 "t,late,,,0,no delivery yet"
}

@test "a missing folder is a failure until it is back, or the model drops the source" {
    echo "tables: {t: {key: [id], source: {files: 'drop/*.csv'}}}" >varve.yml
    try varve sync
    expect_status 1
    expect_at 2024-01-01 1 "t,failed,,,0,cannot read the folder drop: No such file or directory; no delivery yet"
    mkdir drop
    varve sync
    expect_at 2024-01-01 0 "t,ok,,,0,no delivery yet"
    rmdir drop
    try varve sync
    expect_status 1
    echo "tables: {t: {key: [id]}}" >varve.yml
    expect_at 2024-01-01 0 "t,ok,,,0,no delivery yet"
}

@test "of many refused files a few are named, with the way to give one up" {
    echo "tables: {t: {key: [id], source: {files: '*.csv', at: name}}}" >varve.yml
    touch 2024-01-0{1..8}.csv
    try varve sync
    try varve status --format csv
    expect_status 1
    expect_stdout "t,refused,,,0,2024-01-08.csv is empty" "refused 2024-01-05.csv and 2 more"
    expect_stderr "varve sync --dismiss 2024-01-08.csv"
}
