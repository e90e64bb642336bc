#!/usr/bin/env bats
# PostgreSQL's indexes on the stored tables.

load ../../helpers

setup() {
    only_on postgres "only PostgreSQL has indexes on the stored tables"
    common_setup
}

@test "a second open version is refused, also where the indexes were built after the load" {
    { echo id,v && seq -f '%.0f,a' 10000; } >1.csv
    varve load t 1.csv --key id --at 2024-01-01 >/dev/null
    try engine_sql "INSERT INTO varve_store.t__versions SELECT * FROM varve_store.t__versions LIMIT 1"
    [[ $status -ne 0 ]] || fail_test "the row went in"
    expect_stderr t__one_open
}

@test "a key far longer than an index entry loads and is found again" {
    local key
    key=$(head -c 15000 /dev/urandom | base64 -w0)
    write_lines 1.csv id,v "$key,a"
    write_lines 2.csv id,v "$key,b"
    varve load t 1.csv --key id --at 2024-01-01 >/dev/null
    varve load t 2.csv --mode delta --at 2024-01-02 >/dev/null
    expect_query "SELECT v, _key_id, _version FROM his.t ORDER BY _version" a,1,1 b,1,2
}
