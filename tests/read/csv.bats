#!/usr/bin/env bats
# CSV as a user meets it. input_test.c covers the splitting and each type.

load ../helpers

@test "values stay as they arrived, and only an empty cell is NULL" {
    write_lines a.csv id,v '007, padded ' 7,NA 8,null '9,""'
    varve load t a.csv --key id
    try varve show t --format jsonl
    expect_rows '{"id":"007","v":" padded "}' '{"id":"7","v":"NA"}' '{"id":"8","v":"null"}' \
        '{"id":"9","v":null}'
}

@test "a BOM, line ends, quoting, the separator and the header's order and case change no data" {
    write_lines a.csv id,v 1,A
    printf '\xef\xbb\xbf V ;ID\r\n"A";"1"\r\n' >b.csv
    varve load t a.csv --key id --at 2024-01-01
    varve load t b.csv --at 2024-01-02 --separator ';'
    expect_versions 1,A,1,
}

@test "reserved words and quotes work as names" {
    write_lines a.csv "select,\"it's \"\"x\"\"\"" 1,A
    varve load order a.csv --key select
    try varve show order --format csv
    expect_rows "select,\"it's \"\"x\"\"\"" 1,A
}

@test "a ragged row is named by its line in the file, and a short one can be padded" {
    write_lines a.csv id,v,w '1,"two' 'lines",x' 2,B
    try_refused varve load t a.csv --key id
    expect_stderr "a.csv, line 4" "2 cells" '"2,B"' "--short-rows pad"
    varve load t a.csv --key id --short-rows pad
    expect_query "SELECT id, w, _line FROM his.t ORDER BY id" 1,x,2 2,,4
}

@test "an unclosed quote refuses the delivery even with --bad-rows reject" {
    write_lines a.csv id,v 1,A '2,"B' 3,C
    try_refused varve load t a.csv --key id --bad-rows reject
    expect_stderr "a.csv, line 3" "never closed"
}

@test "a file without bytes is refused" {
    : >a.csv
    try_refused varve load t a.csv --key id
    expect_stderr "a.csv is empty"
}

@test "a header is refused for a missing key, a repeated name or one of varve's own" {
    write_lines a.csv customer_id,v 1,A
    try_refused varve load t a.csv --key customerid
    expect_stderr "a.csv, line 1" 'did you mean "customer_id"'
    write_lines a.csv id,v,V 1,A,B
    try_refused varve load t a.csv --key id
    expect_stderr "columns 2" '"V"'
    write_lines a.csv id,_version 1,A
    try_refused varve load t a.csv --key id
    expect_stderr _version aliases
}
