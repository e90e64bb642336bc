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
    expect_rows table,schema,mode,key,time_zone,references 't,his,full,"[""id""]",,'
    try varve contracts --format csv
    expect_rows version,table,term,name,value,identity 1,t,column,id,,id 1,t,column,n,,n 1,t,from,,t, '1,t,where,,n > 5,'
    try varve errors t --format csv
    expect_stdout 2,two.csv,4, '"3,,x"'
}

@test "--match keeps the rows with exactly these values, in their types" {
    try varve show t --match N=+011 --format csv
    expect_rows id,v,n 2,bo%,11
    try varve show t --at 2024-01-01 --match 'v=Ann,"id=10"' --search a --count --format csv
    expect_rows rows 1
    try varve show t --match v=ann --count --format csv
    expect_rows rows 0
    try varve show t --match n=1.5
    expect_status 2
    expect_stderr 'has no valid integer' hint:
    try varve show t --match "m=1"
    expect_status 2
    expect_stderr 'names no column' hint:
}

@test "the log is paged like any rows" {
    expect_equal "$(varve log t --descending --limit 1 --format csv | cut -d, -f1-3)" $'load,table,mode\n2,t,full'
}

@test "a first load's changes are the same with and without paging, also after another table's load" {
    write_lines u.csv id,v 2,b 1,
    varve load u u.csv --key id --at 2024-01-01
    try varve changes u --limit 5 --format csv
    expect_rows _change,_changed,id,v added,,1, added,,2,b
    expect_equal "$output" "$(varve changes u --format csv)"
    try varve changes u --summary --format csv
    expect_rows change,column,rows added,,2 removed,,0 changed,,0 changed,v,0
}

@test "a column called _old_price is kept apart from the old value of price" {
    write_lines a.csv id,price,_old_price 1,5,4
    write_lines b.csv id,price,_old_price 1,6,5
    varve load p a.csv --key id --at 2024-01-01
    varve load p b.csv --at 2024-01-02
    try varve changes p --search 6 --sort _old_price
    expect_stdout "5 → 6  4 → 5"
}

@test "lineage lists what each table, published table and view reads, without a password" {
    cat >>varve.yml <<'YAML'
views:
  top: {sql: "SELECT * FROM pub.t JOIN his.d_current USING (id)"}
  over_top: {sql: "SELECT 'his.f' AS text FROM exposed.top"}
YAML
    sed -i '/^contracts:/i\
  d: {key: [id], derived: "SELECT id FROM t"}\
  f: {key: [id], source: {files: "drop/*.csv"}}\
  q: {key: [id], source: {url: "postgresql://u:secret@127.0.0.1:1/x", query: "SELECT 1 AS id"}}' varve.yml
    varve apply
    try varve lineage --format csv
    expect_rows kind,name,input_kind,input derived,d,table,t 'table,f,files,drop/*.csv' \
        'table,q,query,postgresql://u:***@127.0.0.1:1/x' table,t,, contract,pub_v1.t,table,t \
        view,over_top,view,top view,top,contract,pub_v1.t view,top,derived,d
}
