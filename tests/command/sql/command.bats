#!/usr/bin/env bats
# What `varve sql` prints and refuses.

load ../../helpers

setup() {
    common_setup
    only_on duckdb "printing needs no server"
}

write_model() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    columns: {id: {}, v: {}}" "${@/#/    }"
}

@test "the table comes from the warehouse, whose engine is the default" {
    write_lines a.csv "id,Full Name" 1,Ada
    varve load t a.csv --key id
    try_unwritten varve sql t
    expect_status 0
    expect_stdout "for DuckDB" '"Full Name" VARCHAR'
    refute_stdout varve_hash
    try varve sql u
    expect_status 2
}

@test "the model file is enough if it lists the columns" {
    write_model "source: {url: 'postgresql://ann:hunter2@db/x', query: SELECT 1}"
    try varve sql t --dialect postgres
    expect_stdout 'PROCEDURE "his"."update_t"'
    refute_stdout hunter2
    expect_no_file warehouse.duckdb
    write_lines varve.yml "tables: {t: {key: [id]}}"
    try varve sql t
    expect_status 2
    expect_stderr "does not give its columns" "hint:"
}

@test "a model file that differs from the warehouse must be applied first" {
    write_lines a.csv id,v 1,a
    varve load t a.csv --key id
    write_model "mode: delta"
    try varve sql t
    expect_status 2
    expect_stderr "varve apply"
}

@test "what the printed load cannot do exactly is refused" {
    local case
    for case in "duckdb|hash: sha512" "postgres|batch_column: b" "trino|mode: overwrite" \
        "tsql|time_column: at" "tsql|on_change: overwrite"; do
        write_model "${case#*|}"
        try varve sql t --dialect "${case%|*}"
        expect_status 2
        expect_stderr "cannot load with" "hint:"
        expect_rows
    done
}

@test "a name that PostgreSQL would cut is refused" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {$(printf 'x%.0s' {1..64}): {}}}}"
    try varve sql t --dialect postgres
    expect_status 2
    expect_stderr "63 bytes"
}

parse_tsql() {
    sqlfluff parse --dialect tsql --templater raw --config sqlfluff.ini "$1" >tree.txt || { grep -A20 "parsing violations" tree.txt && false; }
}

@test "the T-SQL says that it is unrun, and a T-SQL parser takes it" {
    write_lines sqlfluff.ini "[sqlfluff]" "large_file_skip_byte_limit = 0"
    # The parser takes half a minute over the nested casts in the hash of a decimal or a double.
    write_model "mode: delta" "delete_marker: {column: op, values: [D]}"
    varve sql t --dialect tsql --output t.sql
    grep -q "IS UNRUN" t.sql
    # It also takes minutes over a long procedure, so the steps go apart from their frame.
    sed '/^-- One load at a time/,/^DROP TABLE/d' t.sql >frame.sql
    sed -n '/^-- One load at a time/,/^DROP TABLE/{s/^$/GO/;p}' t.sql >steps.sql
    grep -q "^INSERT" steps.sql
    parse_tsql frame.sql
    parse_tsql steps.sql
    varve sql t --dialect postgres --part load | grep -A3 '^CREATE TEMP' | head -3 >other.sql
    run ! parse_tsql other.sql
}
