#!/usr/bin/env bats
# `status --each` and `syncs`: what each night brought.

load ../../helpers

setup() {
    common_setup
    write_lines varve.yml 'tables: {t: {key: [id], every: 1 day, source: {files: "t_*.csv", at: name}}}'
    write_lines t_2024-01-01.csv id,v 1,a 2,a
    write_lines t_2024-01-04.csv id,v 1,b 3,a
}

@test "--each has the deliveries that stand, the gaps among them, and those that are late" {
    write_lines t_2024-01-05.csv id,v 1,c 3,a
    varve sync
    varve undo t
    try varve status --each --at "2024-01-07 13:00" --format csv
    expect_status 0
    expect_rows table,at,missing,missing_until,load,source,rows,added,changed,removed,rejected \
        "t,2024-01-01 00:00:00,,,1,t_2024-01-01.csv,2,2,0,0,0" \
        "t,2024-01-02 00:00:00,2,2024-01-03 00:00:00,,,,,,," \
        "t,2024-01-04 00:00:00,,,2,t_2024-01-04.csv,2,1,1,1,0" \
        "t,2024-01-05 00:00:00,3,2024-01-07 00:00:00,,,,,,,"
    expect_equal "$(varve status --each --at "2024-01-05 11:00" --format csv | tail -n 1 | cut -d, -f5)" 2
}

@test "a load of batches has a row for each, and its counts at the last" {
    write_lines batches.csv id,day 1,2024-01-01 1,2024-01-02 2,2024-01-02
    varve load b batches.csv --key id --batch-column day
    try varve status b --each --format csv
    expect_stdout $'b,2024-01-01 00:00:00,,,1,batches.csv,,,,,\nb,2024-01-02 00:00:00,,,1,batches.csv,,2,0,0,0'
}

@test "syncs lists the newest first, each with its loads and refusals" {
    varve apply
    try varve syncs
    expect_status 0
    expect_stderr "no sync has run yet"
    write_lines t_2024-01-05.csv id,v 1,a 1,b
    try varve sync
    expect_status 3
    rm t_2024-01-05.csv
    varve sync
    expect_equal "$(varve syncs --format jsonl | grep -o '"loads".*"file":[^,]*')" "$(printf '%s\n' \
        '"loads":0,"outcome":null,"source":null,"table":null,"file":null' \
        '"loads":2,"outcome":"refused","source":null,"table":"t","file":"t_2024-01-05.csv"')"
    expect_equal "$(varve syncs --last 1 --format jsonl | wc -l)" 1
}
