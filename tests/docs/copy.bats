#!/usr/bin/env bats
# The examples of docs/how-to/copy-a-warehouse.md, with a server of their own.

load ../helpers
load pages

setup_file() {
    # Not in the test's folder: a socket's path is short, and the server's user must reach it.
    PGHOST=$(mktemp -d /tmp/varve-docs.XXXXXX)
    export PGHOST PGPORT=5432 PGUSER=admin
    "$PROJECT_ROOT/scripts/postgres-server" start "$PGHOST"
}

teardown_file() {
    "$PROJECT_ROOT/scripts/postgres-server" stop "$PGHOST"
    rm -rf "$PGHOST"
}

@test "a backup, a move to PostgreSQL and a read copy" {
    write_lines varve.yml 'tables: {customer: {key: [id], source: {files: customer_*.csv, at: name}}}'
    write_lines customer_2024-01-01.csv id,city 1,Oslo 2,Bergen
    write_lines customer_2024-01-02.csv id,city 1,Molde 2,Bergen
    varve sync
    run_page docs/how-to/copy-a-warehouse.md
    local copy
    for copy in backup.duckdb postgresql:///history reports.duckdb; do
        VARVE_DB=$copy expect_query "SELECT city FROM his.customer_current ORDER BY id" Molde Bergen
    done
}
