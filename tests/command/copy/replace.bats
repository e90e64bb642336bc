#!/usr/bin/env bats
# --replace, and the read copy that it keeps for BI tools.
# shellcheck disable=SC2154  # bats's `run` sets stderr

load ../../helpers
load copy

# hold FILE read_only|read_write: starts a DuckDB client on it.
hold() {
    local library
    library=$(ldd "$(command -v varve)" | awk '/libduckdb/ { print $3 }')
    coproc CLIENT { exec python3 "$BATS_TEST_DIRNAME/client.py" "$library" "$@" 3>&-; }
    HOLDER=$!
    client_gets "SELECT 1" 1
}

# client_gets SQL INTEGER
client_gets() {
    local answer
    echo "$1" >&"${CLIENT[1]}"
    read -r answer <&"${CLIENT[0]}"
    expect_equal "$answer" "$2"
}

close_client() {
    local input=${CLIENT[1]}
    exec {input}>&-
    wait "$HOLDER"
}

expect_loads() {
    VARVE_DB=reports.duckdb expect_query "SELECT count(*) FROM varve_meta.loads" "$1"
}

# expect_kept WORD...: `varve copy --to reports.duckdb WORD...` ends with status 2, and the file stays.
expect_kept() {
    local before
    before=$(cksum reports.duckdb*)
    try varve copy --to reports.duckdb "$@"
    expect_status 2 && expect_equal "$(cksum reports.duckdb*)" "$before"
}

first_copy() {
    two_days
    varve copy --to reports.duckdb --replace
}

@test "an earlier copy takes --replace, and no --yes" {
    first_copy
    deliver t "--at 2024-01-03" id,v 1,c 2,a
    expect_kept
    expect_stderr "is an earlier copy" "pass --replace"
    varve copy --to reports.duckdb --replace --dry-run
    expect_loads 2
    try varve copy --to reports.duckdb --replace
    expect_equal "$status$stderr" 0
    expect_loads 3
    expect_files reports reports.duckdb
}

@test "a client that holds the read copy blocks neither sync nor the next copy" {
    write_lines varve.yml 'tables: {t: {key: [id], source: {files: t_*.csv, at: name}}}'
    write_lines t_2024-01-01.csv id,v 1,1
    varve sync
    varve copy --to reports.duckdb
    local access loads=1
    for access in read_only read_write; do
        hold reports.duckdb "$access"
        write_lines "t_2024-01-0$((loads + 1)).csv" id,v "1,$access"
        varve sync --wait 0
        try varve copy --to reports.duckdb --replace --wait 0
        expect_status 0
        if [[ $access == read_only ]]; then expect_equal "$stderr" ""; else expect_stderr "open for writing"; fi
        client_gets "SELECT count(*) FROM his.t" "$loads"
        loads=$((loads + 1))
        expect_loads "$loads"
        close_client
        expect_loads "$loads"
    done
    expect_files reports reports.duckdb
}

@test "the old file's log is read for what is at stake, and never replayed on the copy" {
    first_copy
    hold reports.duckdb read_write
    client_gets "INSERT INTO varve_meta.loads (load_id, table_name, mode, loaded_at) VALUES (3, 't', 'full', now())" 1
    expect_kept --replace
    expect_stderr "load 3"
    varve copy --to reports.duckdb --replace --yes
    client_gets "DELETE FROM varve_meta.loads" 3
    expect_loads 2
    close_client
    expect_loads 2
}

@test "a log without its file is removed" {
    first_copy
    hold reports.duckdb read_write
    client_gets "DELETE FROM varve_meta.loads" 2
    kill -KILL "$HOLDER"
    wait "$HOLDER" || true
    rm reports.duckdb
    expect_files reports reports.duckdb.wal
    varve copy --to reports.duckdb
    expect_loads 2
}

@test "loads and snapshots that only the target has need --yes" {
    first_copy
    VARVE_DB=reports.duckdb deliver t "--at 2024-01-03" id,v 1,theirs 2,a
    varve snapshot create --date 2024-01-03 --db reports.duckdb
    deliver t "--at 2024-01-03" id,v 1,ours 2,a
    expect_kept --replace
    expect_stderr "holds what the original lacks: load 3, snapshot 1" "pass --yes"
    varve copy --to reports.duckdb --replace --yes
    VARVE_DB=reports.duckdb expect_query "SELECT v FROM his.t_current ORDER BY id" ours a
}

@test "loads that a drop took out of the log are no loss, except in another warehouse" {
    VARVE_DB=reports.duckdb two_days
    two_days
    varve copy --to earlier.duckdb
    varve drop t --yes
    varve copy --to earlier.duckdb --replace
    expect_kept --replace
    expect_stderr "holds another warehouse, with load 2, load 1"
}

@test "any other database needs --yes, and an empty file needs nothing" {
    two_days
    file_sql reports.duckdb "CREATE TABLE budget AS SELECT 1 AS n"
    expect_kept
    expect_stderr "--replace --yes"
    expect_kept --replace
    expect_stderr "holds no warehouse, but main.budget"
    truncate --size 20000 reports.duckdb
    expect_kept --replace
    expect_stderr "cannot be read"
    varve copy --to reports.duckdb --replace --yes
    expect_loads 2
    file_sql empty.duckdb "SELECT 1"
    touch touched.duckdb
    varve copy --to empty.duckdb
    varve copy --to touched.duckdb
}

@test "a target that is loaded while the copy is built is looked at again" {
    first_copy
    pause_at 20 varve copy --to reports.duckdb --replace
    VARVE_DB=reports.duckdb deliver t "--at 2024-01-03" id,v 1,theirs 2,a
    resume
    expect_status 2
    expect_loads 3
}

@test "two copies to one file do not meet" {
    two_days
    pause_at 20 varve copy --to reports.duckdb
    try varve copy --to reports.duckdb
    expect_status 1
    expect_stderr "another process is building"
    resume
    expect_status 0
    expect_loads 2
}

@test "a link stays a link, the file keeps its rights, and its caches go" {
    two_days
    mkdir share
    ln -s share/real.duckdb reports.duckdb
    varve copy --to reports.duckdb
    chmod 604 share/real.duckdb
    ((EUID)) || chown 1234:1234 share/real.duckdb
    local rights
    rights=$(stat -c '%a %u %g' share/real.duckdb)
    touch share/real.duckdb.t.cache share/real.duckdb.other.t.cache
    varve copy --to reports.duckdb --replace
    expect_equal "$(readlink reports.duckdb)" share/real.duckdb
    expect_equal "$(stat -c '%a %u %g' share/real.duckdb)" "$rights"
    cd share
    expect_files real real.duckdb real.duckdb.other.t.cache
}

@test "a new file is as private as the original" {
    only_on duckdb "a database has no mode"
    two_days
    chmod 600 warehouse.duckdb
    varve copy --to reports.duckdb
    expect_equal "$(stat -c %a reports.duckdb)" 600
}
