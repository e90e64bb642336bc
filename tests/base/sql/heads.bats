#!/usr/bin/env bats
# scripts/check-sql, on the project and on small projects with one fault each.

load ../../helpers

setup() {
    common_setup
    mkdir -p sql/{engine,source} src/command/sql
    write_lines src/a.c 'run(SQL(a, one));'
}

# expect_faults LINE...
expect_faults() {
    try "$PROJECT_ROOT/scripts/check-sql" .
    expect_status $(($# > 0))
    expect_rows "$@"
}

@test "the project's statements declare their inputs, and all are used" {
    try "$PROJECT_ROOT/scripts/check-sql"
    expect_rows
    expect_status 0
}

@test "an input must be declared, in whichever branch it stands" {
    write_lines sql/a.sql "-- name: one" "-- inputs: on, off," "--         columns(name)" "{{! {{no}} }}" \
        "{{#on}}{{^off}}{{at}}{{/off}}{{/on}}" "{{#columns}}{{name}}{{^last}}{{type}}{{/last}}{{/columns}}" "{{name}}"
    expect_faults "sql/a.sql:5: a/one uses at and does not declare it" \
        "sql/a.sql:6: a/one uses type and does not declare it" "sql/a.sql:7: a/one uses name and does not declare it"
}

@test "a declared input must be used by the text itself" {
    write_lines sql/a.sql "-- name: one" "-- inputs: at, columns(name, type), name" \
        "{{#columns}}{{name}}{{/columns}}{{>a/two}}" "-- name: two" "-- inputs: at, at" "{{at}}"
    expect_faults "sql/a.sql:1: a/one declares at and does not use it" \
        "sql/a.sql:1: a/one declares columns.type and does not use it" \
        "sql/a.sql:1: a/one declares name and does not use it" "sql/a.sql:4: a/two declares at twice"
}

@test "sections nest, and a list is no value" {
    write_lines sql/a.sql "-- name: one" "-- inputs: on, list()" "{{/on}}{{list}}{{#on}}"
    expect_faults "sql/a.sql:3: a/one closes on, which is not the open section" \
        "sql/a.sql:3: a/one uses the list list as a value" "sql/a.sql:3: a/one never closes on"
}

@test "a partial must have a text in each dialect that reaches it" {
    write_lines sql/a.sql "-- name: one" "{{>a/two}}"
    write_lines sql/engine/a.sql "-- dialect: duckdb" "-- name: two" "-- name: two" "-- dialect: postgres" \
        "-- name: three" "-- dialect: tsql"
    echo 'run(SQL(a, three));' >>src/a.c
    expect_faults "sql/a.sql:2: a/one includes a/two, which has no text for trino"
    printf '%s\n' "-- name: one" "-- dialect: trino" >>sql/engine/a.sql
    expect_faults
    write_lines src/command/sql/print.c 'print(SQL(a, one));'
    expect_faults "sql/a.sql:2: a/one includes a/two, which has no text for tsql/script"
}

@test "a source's statement is asked for only in the dialects of sources" {
    write_lines sql/source/a.sql "-- name: one" "{{>a/two}}" "-- name: two" "-- dialect: mysql"
    expect_faults
    printf '%s\n' "-- name: one" "-- dialect: sqlite" "{{>a/two}}" >>sql/source/a.sql
    expect_faults "sql/source/a.sql:7: a/one includes a/two, which has no text for sqlite"
}

@test "a name has one text in a dialect" {
    write_lines sql/a.sql "-- name: one" "-- name: one" "-- dialect: trino"
    write_lines sql/engine/a.sql "-- dialect: trino" "-- name: one"
    expect_faults "sql/engine/a.sql:2: a/one already has a text for trino, at sql/a.sql:2"
}

@test "a statement is used by C, or by a statement that is" {
    write_lines sql/a.sql "-- name: one" "{{>a/two}}" "-- name: two" "-- name: three" "{{>a/four}}" "-- name: four"
    echo '/* SQL(a, three) */ puts("SQL(a, three)");' >>src/a.c
    expect_faults "sql/a.sql:4: nothing uses a/three" "sql/a.sql:6: nothing uses a/four"
}

@test "an argument is an input of the statement, or of a partial, in some dialect" {
    write_lines sql/a.sql "-- name: one" "{{>a/two}}" "-- name: two" "-- name: two" "-- dialect: trino" \
        "-- inputs: at" "{{at}}"
    write_lines src/a.c 'run(SQL(a, one, VV_SQL("at", text(SQL(a, two, VV_INT("n", 1)), ")")),' \
        '        VV_INT("load", f(1))), VV_INT("outside", 2));'
    expect_faults "src/a.c:1: a/two is given n, which none of its texts declares" \
        "src/a.c:1: a/one is given load, which none of its texts declares"
}
