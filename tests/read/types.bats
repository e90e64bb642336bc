#!/usr/bin/env bats
# How a column settles its ambiguous values. types_test.c covers single cells.

load ../helpers

# declare_v COLUMN [SETTING]
declare_v() {
    write_lines varve.yml "tables: {t: {key: id, ${2:+$2, }columns: {v: {$1}}}}"
    varve apply
}

# load_day DAY LINE...
load_day() {
    write_lines a.csv "${@:2}"
    varve load t a.csv --at "2024-01-0$1"
}

@test "a later value settles the column, and a re-saved file makes no version" {
    declare_v "type: date"
    load_day 1 id,v 1,03/04/2024 2,13/04/2024
    load_day 2 id,v 1,4/3/2024 2,4/13/2024
    expect_versions 1,2024-04-03,1, 2,2024-04-13,1,
}

@test "a settled spelling is remembered" {
    declare_v "type: double"
    load_day 1 id,v '1,"1,5"'
    load_day 2 id,v '1,"1,234"'
    expect_versions 1,1.5,1,2 1,1.234,2,
}

@test "an ambiguous value refuses the delivery even where bad rows are rejected" {
    declare_v "type: date" "bad_rows: reject"
    write_lines a.csv id,v 1,2024-01-01 2,03/04/2024
    try_refused varve load t a.csv
    expect_stderr "a.csv, line 3" 'column "v"' 03/04/2024 DD/MM/YYYY
}

@test "values that point both ways are refused" {
    declare_v "type: double" "bad_rows: reject"
    write_lines a.csv id,v 1,1.5 '2,"2,5"'
    try_refused varve load t a.csv
    expect_stderr "line 3" '"2,5"' '"1.5"' "line 2"
}

@test "a format wins, and is checked with the model" {
    declare_v "type: integer, format: '1.234,56'"
    load_day 1 id,v 1,1.234
    expect_versions 1,1234,1,
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {type: integer, format: DD/MM}}}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr DD/MM hint:
}

@test "a format on a column that stays text is not ignored" {
    declare_v "format: DD/MM/YYYY"
    write_lines a.csv id,v 1,03/04/2024
    try_unwritten varve load t a.csv
    expect_status 2
    expect_stderr 'column "v"' type
}

@test "1.234 is presumed to have a decimal point only between commas" {
    declare_v "type: double"
    write_lines b.csv 'id;v' '1;1.234'
    try_refused varve load t b.csv --separator ';'
    load_day 1 id,v 1,1.234
    expect_versions 1,1.234,1,
    write_lines b.csv id,v '1,"1,234"'
    try_refused varve load t b.csv
}

@test "a remembered order is dropped when another column has switched" {
    declare_v "type: date}, w: {type: date"
    load_day 1 id,v,w 1,13/04/2024,13/04/2024
    write_lines b.csv id,v,w 1,04/03/2024,04/13/2024
    try_refused varve load t b.csv
    expect_stderr 'column "v"' ambiguous
}

@test "proof far into the file is found and remembered" {
    declare_v "type: date"
    { echo id,v; seq -f '%g,03/04/2024' 5000; echo 0,04/13/2024; } >a.csv
    varve load t a.csv --at 2024-01-01
    write_lines b.csv id,v 1,05/06/2024
    varve load t b.csv --at 2024-01-02 --mode delta
    expect_query "SELECT v FROM his.t WHERE id = '1' ORDER BY _version" 2024-03-04 2024-05-06
}

@test "another currency is refused, in a later delivery too" {
    declare_v "type: integer"
    load_day 1 id,v 1,€5
    write_lines b.csv id,v 1,£5
    try_refused varve load t b.csv
    expect_stderr currency £5
}

@test "the time column is read in the same way" {
    write_lines a.csv id,v,at '1,A,1/2/2024 9:00 AM' '1,B,1/13/2024 9:00 AM'
    varve load t a.csv --key id --mode delta --time-column at
    expect_versions 1,A,2,13 1,B,13,
}
