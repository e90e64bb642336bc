#!/usr/bin/env bats
# What `varve sync` can and cannot do on Trino.

load ../helpers

@test "files are synced and judged, and a whole database is refused by name" {
    only_on trino "the other engines land a whole database"
    write_lines varve.yml "sources: {crm: {url: 'postgresql:///crm?host=$PWD'}}" \
        "tables: {t: {key: [id], source: {files: '*.csv', at: name}}}"
    write_lines 2024-01-01.csv id,v 1,a
    write_lines 2024-01-02.csv id,v 1,a 1,b
    try varve sync --format csv
    expect_status 1
    expect_stderr "crm: Trino cannot land several tables at once" "2024-01-02.csv has 1 duplicate key"
    expect_stdout ",t,full,2024-01-01 00:00:00,"
    try varve status --format csv
    expect_status 1
    expect_stdout "t,refused,2024-01-01 00:00:00," "crm,failed,"
    try varve sync t
    expect_status 0
    expect_rows
}
