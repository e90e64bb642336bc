#!/usr/bin/env bats
# varve init: the suggested model, and that it loads the files it came from.

load ../../helpers

@test "init writes a model that loads its files, and names the next command" {
    write_lines shops-2024-03-04.csv name,id,sales,open,since Oslo,1,10.50,yes,2020-01-31
    write_lines shops-2024-03-06.csv name,id,sales,open,since Oslo,1,7.25,no, Rome,2,,no,
    try varve init shops-*.csv
    expect_status 0
    expect_stderr "varve sync"
    refute_stderr "varve load"
    expect_no_file warehouse.duckdb
    try cat varve.yml
    expect_stdout 'source: {files: "shops-*.csv", at: name}' "key: [id]" "id: {type: integer}" 'sales: {type: "decimal(18,2)"}' \
        "open: {type: boolean}" "since: {type: date}"
    varve load shops shops-*.csv --at name
    expect_query "SELECT id, sales, open FROM his.shops_current ORDER BY id" 1,7.25,false 2,,false
}

@test "a pattern matches just the table's files, from the model's folder" {
    mkdir drop models
    local name
    for name in a_20240101 a_20240102 a_eu_20240101 b_20240101 b_20240102; do
        write_lines drop/$name.csv id 1
    done
    try varve init drop/a_*.csv drop/b_20240101.csv --model models/m.yml
    expect_stderr "varve load b drop/b_20240101.csv --at name --model models/m.yml" "varve sync --model models/m.yml"
    try grep -o 'files: "[^"]*"' models/m.yml
    expect_rows 'files: "../drop/a_[0-9]*.csv"' 'files: "../drop/a_eu_*.csv"'
}

@test "what a type would damage stays text" {
    write_lines t.csv id,a,b,c,d,e,f,zip,g,h,i \
        1,007,+4712345678,12345678901234567890,1.1,03/04/2024,1.234,1234,NO,4791234567,2024-02-30 \
        2,12,+4712345679,1,1.10,05/06/2024,2.345,5678,NO,4791234568,2024-02-01
    varve init t.csv
    expect_equal "$(grep -c '{type: text}' varve.yml)" 10
    grep -q '^      e: .*#.*format' varve.yml
    varve load t t.csv
    expect_equal "$(varve show t --format csv)" "$(cat t.csv)"
}

@test "the last row counts, for the type and for the key" {
    { echo id,size,ref; seq 12000 | sed 's/.*/&,&,r&/'; echo 1,n/a,r0; } >t.csv
    try varve init t.csv --dry-run
    expect_stdout "key: [size]" "size: {type: text}"
    expect_stderr "column id is not the suggested key"
    expect_no_file varve.yml
}

@test "a key is filled and unique in every file, and may take three columns" {
    write_lines t_20240101.csv id,a,b,c 1,x,x,x 2,x,x,y
    write_lines t_20240102.csv id,a,b,c 1,x,x,x ,x,x,y 3,x,y,x 4,y,x,x
    try varve init t_*.csv --dry-run
    expect_stdout "key: [a, b, c]"
}

@test "without a key it says so, and the files load all the same" {
    write_lines t-2024-01-01.csv a,b x,y x,y
    write_lines t-2024-01-02.csv a x
    try varve init t-*.csv
    expect_stderr "found no key for t"
    varve load t t-*.csv --at name --max-deletes 100%
    expect_query "SELECT count(*) FROM his.t" 2
}

@test "any column name is quoted, and each file name is a table" {
    write_lines "Odd Names.csv" '"a: ""b"" #c",null,<<,å\z,"x' 'y"' 1,2,3,4,5
    write_lines odd_names_changes.csv id 1
    try varve init "Odd Names.csv" odd_names_changes.csv --model m.yml
    expect_stderr "varve load odd_names 'Odd Names.csv' --model m.yml" "odd_names_changes_table"
    varve apply --model m.yml
    varve load odd_names "Odd Names.csv" --model m.yml
    expect_equal "$(varve show odd_names --format csv)" "$(cat "Odd Names.csv")"
}

@test "init never overwrites, and writes nothing for a broken file" {
    write_lines t.csv id,v 1,a 2,b,c
    try_refused varve init t.csv
    expect_stderr "t.csv, line 3"
    expect_no_file varve.yml
    echo "tables: {}" >varve.yml
    try varve init t.csv
    expect_status 2
    expect_stderr "exists already" "--dry-run"
    expect_equal "$(cat varve.yml)" "tables: {}"
}

@test "typed files keep their types, unless another file of the table does not fit them" {
    write_lines t-2024-01-01.jsonl '{"id": 1, "size": 2}'
    write_lines t-2024-01-02.csv "id;size" "1;large"
    gzip t-2024-01-02.csv
    try varve init t-2024-01-01.jsonl --dry-run
    expect_stdout "size: {type: integer}"
    varve init t-*
    varve load t t-* --at name
    expect_query "SELECT id, size FROM his.t ORDER BY _version" 1,2 1,large
}

@test "init finds a header under a preamble" {
    write_lines t.csv Statement Account:,12-345 "Holder:,Ann Lee" "" id,v 1,a 2,b
    write_lines u.csv Statement Account,12-345 Currency,NOK ,, id,v,w 1,a,b 2,b,b
    varve init t.csv u.csv
    for table in t u; do
        varve load $table $table.csv
        expect_query "SELECT _line, id, v FROM his.$table ORDER BY id" 6,1,a 7,2,b
    done
}

@test "a blank line among rows of words makes no preamble of those above it" {
    write_lines t.csv code,name a,Ann "" b,Bo c,Cy
    varve init t.csv
    varve load t t.csv
    expect_query "SELECT code FROM his.t ORDER BY code" a b c
}

@test "init writes the layout that it was given, so that the next command needs no flag" {
    write_lines t.txt '1;\N;2024-01-02 03:04:05.1234567' '2;"a\"b";\N' 'TRL|2'
    try varve init t.txt --header 0 --names 'id,"v, w",seen' --nulls '\N,no' --escape "\\" --trailer 'TRL\|(\d+)' \
        --finer-times cut --trim
    expect_stderr "varve load t t.txt"
    refute_stderr --names
    varve load t t.txt
    try varve show t --format csv
    expect_rows 'id,"v, w",seen' "1,,2024-01-02 03:04:05.123456" '2,"a""b",'
}

@test "init, sync and status take a folder of dated files" {
    mkdir drop
    write_lines drop/t_2024-01-01.csv id,v 1,a
    varve init drop/*.csv
    write_lines drop/t_2024-01-02.csv id,v 1,b
    varve sync
    expect_versions 1,a,1,2 1,b,2,
    varve status
}
