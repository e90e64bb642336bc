#!/usr/bin/env bats
# --search, --sort and their kin, and the commands that describe a warehouse.

load ../helpers

setup() {
    common_setup
    write_lines varve.yml 'tables:' '  t:' '    key: [id]' '    bad_rows: reject' \
        '    columns: {id: {type: integer}, n: {type: integer}}' \
        'contracts:' '  - version: 1' '    tables: {t: {columns: [id, n], where: n > 5}}'
    write_lines one.csv id,v,n 10,Ann,9 2,bo%,10 3,,7 4,Zed,
    write_lines two.csv id,v,n 10,Anna,8 2,bo%,11 3,,x 5,new,1
    varve load t one.csv --at 2024-01-01
    varve load t two.csv --at 2024-01-02
}

@test "rows are searched as text, sorted by value with NULL last, and cut" {
    try varve show t --at 2024-01-01 --sort n --descending --format csv
    expect_rows id,v,n 2,bo%,10 10,Ann,9 3,,7 4,Zed,
    try varve show t --at 2024-01-01 --sort V --limit 2 --offset 1 --format csv
    expect_rows id,v,n 4,Zed, 2,bo%,10
    try varve show t --search % --format csv
    expect_rows id,v,n 2,bo%,11
    try varve show t --search aNN --count --format csv
    expect_rows rows 1
    try varve show t --contract 1 --descending --limit 2 --format csv
    expect_rows id,n 10,8 3,7
    try varve show t --sort m
    expect_status 2
    expect_stderr 'there is no column "m"' hint:
}

@test "changes are counted by kind and by column" {
    try varve changes t --summary --format csv
    expect_rows change,column,rows added,,1 removed,,1 changed,,2 changed,v,1 changed,n,2
    try varve changes t --from 2024-01-02 --to 2024-01-01 --search Zed --format csv
    expect_rows _change,_changed,id,v,n added,,4,Zed,
}

@test "tables, contracts and errors describe the warehouse" {
    try varve tables --format csv
    expect_rows table,schema,mode,key 't,his,full,"[""id""]"'
    try varve contracts --format csv
    expect_rows version,table,term,name,value 1,t,column,id, 1,t,column,n, 1,t,from,,t '1,t,where,,n > 5'
    try varve errors t --format csv
    expect_stdout 2,two.csv,4, '"3,,x"'
}
