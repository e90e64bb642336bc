#!/usr/bin/env bats
# The errors view: rejected rows, and current rows that fail a check.

load ../../helpers

# model SETTING...: the table t(id, v, n)
model() {
    write_lines varve.yml "tables:" "  t:" "    key: id" \
        "    columns: {n: {type: integer}, v: {required: true}}" "${@/#/    }"
}

@test "bad rows refuse a delivery, or are set aside until its undo" {
    model
    write_lines a.csv id,v,n 1,a,1 2,b,2 3,c,3
    write_lines b.csv id,v,n 1,x,one 2,,2 3,c 4,d,4
    varve load t a.csv --at 2024-01-01
    try_refused varve load t b.csv --at 2024-01-02
    expect_stderr "line 2" "line 3" "line 4"
    varve load t b.csv --at 2024-01-02 --bad-rows reject
    expect_query "SELECT _load, _source, _line, _record FROM his.t_errors ORDER BY _line" \
        '2,b.csv,2,"1,x,one"' '2,b.csv,3,"2,,2"' '2,b.csv,4,"3,c"'
    expect_versions 1,a,1, 2,b,1, 3,c,1, 4,d,2,
    varve undo t
    expect_query "SELECT count(*) FROM his.t_errors" 0
}

@test "short rows and missing columns can read as NULL, but not for a required column" {
    model "short_rows: pad"
    write_lines a.csv id,v,n 1,a 2,b,2
    write_lines b.csv id,v 1,a 2,b
    write_lines c.csv id,n 1,1 2,2
    varve load t a.csv
    try_refused varve load t b.csv
    varve load t b.csv --missing-columns empty
    expect_query "SELECT id, n FROM his.t ORDER BY id, _version" 1, 2,2 2,
    try_refused varve load t c.csv --missing-columns empty
    expect_stderr "required"
}

@test "current rows that fail a check are loaded, counted and listed" {
    model "checks: {positive: n > 0}"
    write_lines a.csv id,v,n 1,a,-1 2,b, 3,c,3
    write_lines b.csv id,v,n 1,a,1 2,b, 3,c,3
    try varve load t a.csv --at 2024-01-01
    expect_status 0
    expect_stderr "1 current row fails the check positive"
    expect_query "SELECT * FROM his.t_errors" '1,a.csv,2,check positive failed: n > 0,"1,a,-1"'
    try varve load t b.csv --at 2024-01-02
    refute_stderr "check"
    expect_query "SELECT count(*) FROM his.t_errors" 0
    varve undo t
    expect_query "SELECT _load, _line FROM his.t_errors" 1,2
}

@test "a value on which a check raises an error stops neither the load nor the view" {
    model "checks: {small: CAST(v AS INTEGER) < 5, plain: v <> ';)'}"
    write_lines a.csv id,v,n 1,x,1 2,7,2
    varve apply
    try varve load t a.csv
    expect_status 0
    expect_query "SELECT _line FROM his.t_errors" 3
}

@test "a check names a column however long and odd its name" {
    local name
    name="100% $(printf 'long%.0s' {1..20})"
    model "checks: {mine: '\"$name\" NOT LIKE ''%s'''}"
    write_lines a.csv "id,v,n,$name" 1,a,1,yes 2,b,2,no
    varve load t a.csv
    expect_query "SELECT _line FROM his.t_errors" 2
}

@test "a load adds a check, and only apply changes one" {
    write_lines a.csv id,v,n 1,a,1
    model
    varve load t a.csv
    model "checks: {big: n > 1}"
    varve load t a.csv
    expect_query "SELECT count(*) FROM his.t_errors" 1
    model "checks: {big: n > 0}"
    try_unwritten varve load t a.csv
    expect_status 2
    varve apply
    expect_query "SELECT count(*) FROM his.t_errors" 0
}

@test "checks in any order are applied once" {
    write_lines a.csv id,v,n 1,a,1
    model "checks: {small: n < 9, big: n > 1}"
    varve load t a.csv --at 2024-01-01
    try varve apply --format csv
    expect_status 0
    expect_equal "$output" table,column,change
    varve sql t >/dev/null
    model "checks: {small: n < 8, big: n > 1}"
    try varve apply --format csv
    expect_stdout "small: n < 9} -> {small: n < 8"
}

@test "a broken condition is a usage error that names the table and the check" {
    write_lines a.csv id,v,n 1,a,1
    model
    varve load t a.csv
    for condition in "nope > 0" "n >" "n + 1" "sum(n) > 0" "n > 0; SELECT 1" "n > 0) OR (TRUE" \
        "n > 0 -- note" "n IN (SELECT 1)" "random() < n" "n > 0, TRUE"; do
        model "checks: {mine: '$condition'}"
        try_unwritten varve apply
        expect_status 2
        expect_stderr "table t: check mine" "hint:"
    done
}
