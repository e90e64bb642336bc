#!/usr/bin/env bats
# What a text file holds besides data, without any setting: skipped with a note, or loaded with a
# warning.

load ../helpers

# first_load TEXT [FLAG...]: TEXT has printf's escapes.
first_load() {
    printf '%b' "$1" >a.csv
    rm -f warehouse.duckdb*
    try varve load t a.csv "${@:2}"
    expect_status 0
}

expect_ids() {
    expect_query "SELECT _line || ':' || id FROM his.t ORDER BY _line" "$@"
}

@test "a repeated header is skipped however it is written" {
    first_load 'id,v\n1,a\nid,v\n2,b\n\xef\xbb\xbf"id","v"\n ID , V,\nid,w\n' --key id
    expect_stderr "line 3: skipped a row that repeats the header, and 2 more"
    expect_ids 2:1 4:2 7:id
    expect_query 'SELECT row_count FROM varve_meta.loads' 3
}

@test "a single column keeps every row" {
    first_load 'id\n--\nid\n(2 rows)\n' --key id
    expect_ids 2:-- 3:id "4:(2 rows)"
}

@test "what sqlcmd and psql add is skipped" {
    first_load 'id,v\r\n--,-\r\n1,a\r\nid,v\r\n--,-\r\n2,b\r\n\r\n(2 rows affected)\r\n' --key id
    expect_stderr "line 2: skipped the dashes" "skipped the row count"
    refute_stderr warning
    expect_ids 3:1 6:2
    first_load ' id | name \n----+------\n  1 | Ann\n(1 row)\n\n' --key id --trim
    expect_ids 3:1
    first_load 'id,name\n-,-\n1,a\n(3 rows)\n' --key id
    expect_stderr "has 2 rows, but its last line, which was skipped, counts 3" trailer
    expect_ids 2:- 3:1
}

@test "last rows that look like a total or a footnote load with a warning, whose setting removes them" {
    local text='id,v,n\n1,a,1\n2,b,2\n\nGrand total,,3\n"* Figures, as of today",,\n'
    first_load "$text" --key id
    expect_stderr "line 5: the last 2 rows look like a total or a footnote" "--skip-footer 2"
    first_load "$text" --key id --skip-footer 1
    expect_stderr "line 5: the last row looks" "--skip-footer 2"
    first_load "$text" --key id --skip-footer 2
    refute_stderr warning
    expect_ids 2:1 3:2
    for last in 'Total SA,oil,3' 'Sumatra,,' '3,,' 'van Dyke,,'; do
        first_load "id,v,n\nTotal,a,1\n$last\n" --key id
        refute_stderr warning
    done
}

@test "a footer that is a bad row is refused with the setting" {
    for text in 'id,v\n1,a\n,1\n' 'v,id\na,1\nThe end\n' 'id,v\n1,a\nEOF'; do
        printf '%b' "$text" >a.csv
        try_refused varve load t a.csv --key id
        expect_stderr "line 3" --skip-footer
    done
    printf 'id,v\n,1\n1,a\n' >a.csv
    try_refused varve load t a.csv --key id
    refute_stderr footer
}

@test "stray quotes that swallow rows warn every day, and ordinary cells of several lines do not" {
    export VARVE_SIEVE=7
    first_load 'id,v,n\n1,"one\ntwo, three",1\n2,"big,2\n3,c,3\n4,12",4\n5,e,5\n' --key id --at 2024-01-01
    expect_stderr "line 4: a quote opens a cell whose lines look like whole records" "--quote none"
    try varve load t a.csv --at 2024-01-02
    expect_stderr "line 4: a quote opens"
    first_load 'id,v,n\n1,"one, two\nthree\nfour",1\n' --key id
    refute_stderr warning
}

@test "a header that looks like data, and data that looks like a header, warn" {
    first_load '1,Ann\n2,Bo\n'
    expect_stderr "line 1: the header looks like data" "--header 0"
    try_refused varve load u a.csv --key id
    expect_stderr "--header 0 --names"
    first_load 'land,2023,2024\nNO,1,2\n' --key land
    refute_stderr warning
    first_load 'Ann,1\nBo,2\n' --names id,v --key id
    expect_stderr "the header looks like data"
    first_load 'Id,Name\n1,Ann\n' --header 0 --names id,v --key id
    expect_stderr "line 1: the first row of data holds the names of columns" "--header 1"
    first_load 'Stock at year end,\n1,Ann\n' --header 0 --names id,v --key id
    expect_stderr "line 1: the first row of data looks like a title" --skip-rows
}

@test "XML and HTML are refused by name, whatever the file's" {
    for name in a.csv a.json a.parquet; do
        printf '\xef\xbb\xbf\n<?xml version="1.0"?><rows/>' >$name
        try_refused varve load t $name
        expect_stderr "$name is XML"
        echo '<!doctype HTML><p>Sign in' | iconv -t UTF-16 >$name
        try_refused varve load t $name
        expect_stderr "$name is an HTML page"
    done
    first_load '<id>,v\n1,a\n' --key '<id>'
}
