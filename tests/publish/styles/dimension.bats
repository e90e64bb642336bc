#!/usr/bin/env bats
# The style dimension.

load ../../helpers
load styles

FIRST=0001-01-01 OPEN=9999-12-31

# expect_dimension LINE...: the rows of his.t_dimension, besides the unknown member.
expect_dimension() {
    expect_answer "SELECT t_sk, id, v, valid_from, valid_to, is_current FROM his.t_dimension ORDER BY 1" -1,,,,, "$@"
}

@test "a fact meets one version, or none in a gap, and history has the same rows" {
    model "t: {key: [id], styles: [dimension]}"
    load_days t "id,v 1,a 2,b" "id,v 1,c" "id,v 1,c 2,b"
    expect_dimension "1,1,a,$FIRST,2024-01-02,false" "2,2,b,$FIRST,2024-01-02,false" \
        "3,1,c,2024-01-02,$OPEN,true" "4,2,b,2024-01-03,$OPEN,true"
    expect_answer "SELECT coalesce(d.t_sk, -1)
        FROM (VALUES (1, '1', TIMESTAMP '1999-01-01 00:00:00'), (2, '1', TIMESTAMP '2024-01-02 00:00:00'),
                     (3, '2', TIMESTAMP '2024-01-02 00:00:00')) AS f (n, id, sold)
        LEFT JOIN his.t_dimension d ON d.id = f.id AND f.sold >= d.valid_from AND f.sold < d.valid_to
        ORDER BY f.n" 1 3 -1
    try varve history t --style dimension --known-at 1 --format csv
    expect_rows id,v,t_sk,valid_from,valid_to,is_current "1,a,1,$FIRST 00:00:00,$OPEN 00:00:00,true" \
        "2,b,2,$FIRST 00:00:00,$OPEN 00:00:00,true" ,,-1,,,
    try varve history t 2 --style dimension --format csv
    expect_rows id,v,t_sk,valid_from,valid_to,is_current "2,b,2,$FIRST 00:00:00,2024-01-02 00:00:00,false" \
        "2,b,4,2024-01-03 00:00:00,$OPEN 00:00:00,true"
    echo "$output" >history.csv
    try_unwritten varve import u history.csv --style dimension --key id
    expect_status 2
    expect_stderr "cannot be imported" "--style dbt"
}

@test "surrogate keys through a late file, an undo, a correction, an erasure, a prune and a rename" {
    model "t: {key: [id], styles: [dimension]}"
    FIRST_DAY=2 load_days t "id,v 1,a 2,b" "id,v 1,c 2,b"
    load_days t "id,v 1,a 2,x"
    expect_dimension "2,2,b,2024-01-02,$OPEN,true" "3,1,c,2024-01-03,$OPEN,true" \
        "4,1,a,$FIRST,2024-01-03,false" "5,2,x,$FIRST,2024-01-02,false"
    varve undo t
    FIRST_DAY=3 load_days t "id,v 1,d 2,b"
    expect_dimension "1,1,a,$FIRST,2024-01-03,false" "2,2,b,$FIRST,$OPEN,true" "3,1,d,2024-01-03,$OPEN,true"
    varve erase t 2 --yes
    varve prune t --before 2024-01-03 --yes
    expect_dimension "3,1,d,2024-01-03,$OPEN,true"
    model "u: {key: [id], styles: [dimension]}"
    varve rename t u
    expect_answer "SELECT u_sk FROM his.u_dimension ORDER BY 1" -1 3
}

@test "new columns keep their types, and one with a style column's name needs that renamed" {
    local columns="columns: {price: {type: 'decimal(9,2)'}, doc: {type: json}, cost: {type: 'decimal(5,1)'}}"
    model "t: {key: [id], json: native, styles: [dimension], $columns}"
    load_days t "id,price 1,2.5"
    FIRST_DAY=2 load_days t "id,price,doc,cost 1,2.5,[1],3"
    expect_answer "SELECT t_sk, price, doc, cost FROM his.t_dimension ORDER BY 1" -1,,, 1,2.50,, "2,2.50,[1],3.0"
    expect_answer "SELECT count(*) FROM information_schema.columns d JOIN information_schema.columns t
        ON t.table_name = 't' AND t.column_name = d.column_name AND t.data_type = d.data_type
           AND coalesce(t.numeric_scale, 0) = coalesce(d.numeric_scale, 0)
        WHERE d.table_name = 't_dimension'" 4
    write_lines a.csv id,price,doc,cost,valid_to 1,2.5,[1],3,never
    try_unwritten varve load t a.csv
    expect_stderr '"valid_to"' "business column" "{dimension: {valid_to: another_name}}"
    model "t: {key: [id], json: native, styles: {dimension: {valid_to: ends, t_sk: sk}}, $columns}"
    varve apply
    varve load t a.csv --at 2024-01-03
    expect_answer "SELECT sk, valid_to, ends FROM his.t_dimension WHERE is_current" "3,never,$OPEN"
}

@test "each appended row is a first version" {
    model "t: {mode: append, styles: [dimension]}"
    load_days t "id,v 1,a" "id,v 1,a"
    expect_dimension "1,1,a,$FIRST,$OPEN,true" "2,1,a,$FIRST,$OPEN,true"
}

@test "a table may be called T_dimension until T lists the style" {
    model "t: {key: [id]}" "t_dimension: {key: [id]}"
    load_days t "id,v 1,a"
    load_days t_dimension "id,v 7,mine"
    try varve history t --style dimension --format csv
    expect_stdout ,,-1,,,
    model "t: {key: [id], styles: [dimension]}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr '"t_dimension" would collide' "take dimension out of"
    expect_answer "SELECT v FROM his.t_dimension" mine
}
