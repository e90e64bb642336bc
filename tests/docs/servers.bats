#!/usr/bin/env bats
# The docs' examples for each engine. Their hosts, logins and folders become the test server's, and
# the rest of each URL stays as the page has it.
# shellcheck disable=SC2016

load ../helpers
load pages

setup() {
    common_setup
    write_lines monday.csv id,v 1,a
    cp monday.csv customers.csv
}

ON_POSTGRES='s|[a-z]+@db\.example\.com/|admin@/|'

# use_postgres DATABASE: drops it, as an earlier run on this server may have left it.
use_postgres() {
    export PGHOST=$VARVE_TEST_POSTGRES PGPORT=5432 PGUSER=admin
    dropdb --if-exists "$1"
}

# Sets $ON_TRINO, a sed script that leads to the coordinator's HTTPS port.
use_trino() {
    local cluster=$VARVE_TEST_TRINO address=${VARVE_DB%%\?*}
    ON_TRINO="s|[a-z]+@trino\.example\.com:[0-9]+/lake\?|test@127.0.0.1:$(($(<"$cluster/port") + 2))/${address##*/}?"
    ON_TRINO+="ca_file=$cluster/login/ca.pem\&|; s|/mnt/stage|$cluster/stage|; s|PASSWORD=\.\.\.|PASSWORD=\$SECRET|"
    SECRET=$(<"$cluster/login/password")
    export SECRET
}

expect_loaded() {
    expect_query "SELECT id, v FROM his.customer" 1,a
}

@test "a warehouse in a file" {
    only_on duckdb "each server has its own test"
    run_page docs/concepts/warehouse.md '/(postgresql|trino):\/\//d'
    expect_loaded
}

@test "PostgreSQL's URLs" {
    only_on postgres "they name PostgreSQL"
    use_postgres history
    run_page docs/reference/postgresql.md "$ON_POSTGRES"
    VARVE_DB=postgresql:///history expect_loaded
    use_postgres warehouse
    createdb warehouse
    run_page docs/concepts/warehouse.md "/postgresql:/!d; $ON_POSTGRES"
    VARVE_DB=postgresql:///warehouse expect_loaded
}

@test "PostgreSQL's statements" {
    only_on postgres "they are PostgreSQL's"
    varve load customer monday.csv --key id --at 2024-01-01
    varve sql customer --output customer.sql
    engine_sql "$(<customer.sql)" "INSERT INTO varve_stage.customer VALUES ('1', 'b')"
    run_sql docs/how-to/load-without-varve.md
    expect_query "SELECT v, _source FROM his.customer WHERE _valid_to IS NULL" b,crm
}

@test "Trino's URLs" {
    only_on trino "they are Trino's"
    use_trino
    run_page docs/reference/trino.md "$ON_TRINO"
    expect_loaded
    empty_warehouse
    TRINO_PASSWORD=$SECRET run_page docs/concepts/warehouse.md "/trino:/!d; $ON_TRINO"
    expect_loaded
}
