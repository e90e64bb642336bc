#!/usr/bin/env bats
# `varve sync` gives a derived table its query's results, at the times when its inputs changed.
# shellcheck disable=SC2154  # bats's `run` sets output

load derive

@test "a late file and an undo work out only the times that they touch" {
    model "$JOINED" "" "$COUNTED"
    on 1 c "id,name,plan 1,Dulcinea,a"
    try varve sync
    expect_status 0
    expect_stderr "d awaits the first load of p"
    expect_state d behind "awaits the first load of p"
    on 2 p "id,price a,10 b,20"
    on 4 c "id,name,plan 1,Dulcinea,a"
    on 6 c "id,name,plan 1,Dulcinea,b"
    varve sync
    expect_times d 1 2 6
    on 3 c "id,name,plan 1,Aldonza,a"
    expect_state d behind "for 2 times from 2024-01-03"
    expect_state n behind "follows from d"
    varve sync n
    expect_times d 3 4
    expect_history d id,name,price 1,Dulcinea,,1,2 1,Dulcinea,10,2,3 1,Aldonza,10,3,4 1,Dulcinea,10,4,6 1,Dulcinea,20,6,
    varve undo c
    varve sync
    expect_times d 3
    expect_history d id,name,price 1,Dulcinea,,1,2 1,Dulcinea,10,2,6 1,Dulcinea,20,6,
    expect_history n k,members,total 1,1,,1,2 1,1,10,2,6 1,1,20,6,
    varve status
    varve verify
}

@test "with unchanged inputs it runs no query, and a dry run writes nothing" {
    model "$JOINED"
    three_days
    try_unwritten varve sync --dry-run --format csv
    expect_stdout ",d,full,2024-01-05"
    VARVE_TRACE=1 try varve sync
    expect_stderr queried/evaluate
    on 6 c "id,name,plan 1,Dulcinea,b 2,Sancho,b"
    on 7 c "id,name,plan 1,Aldonza,b"
    varve undo c
    varve status
    VARVE_TRACE=1 try varve sync
    expect_status 0
    expect_rows
    refute_stderr queried/
    refute_stderr sift/
}

@test "it starts with its inputs' first delivery, even an empty one, and no guard stops it" {
    D_KEY=k model "SELECT 1 AS k, count(*) AS members FROM c" "max_changes: 0"
    on 3 c "id,name,plan 1,Dulcinea,a"
    varve sync
    on 2 c "id,name,plan"
    varve sync
    expect_history d k,members 1,0,2,3 1,1,3,
    varve undo c
    varve undo c
    try varve sync
    expect_status 0
    refute_stderr warning
    expect_history d k,members
}

@test "row times need grain: day, which holds each day's last state in the table's zone" {
    write_lines varve.yml "tables:" "  e: {key: [id], mode: delta}" "  d: {key: [id], derived: 'SELECT id, v FROM e'}"
    write_lines e.csv id,v,at "1,a,2024-01-01 10:00" "1,b,2024-01-01 22:59:59" "1,c,2024-01-01 23:00" \
        "1,x,2024-01-03 08:00" "1,c,2024-01-03 09:00"
    varve load e e.csv --time-column at
    try varve sync
    expect_status 3
    expect_stderr "its input e has row times" "grain: day"
    sed -i "s|derived:|grain: day, time_zone: Europe/Oslo, derived:|" varve.yml
    varve sync
    expect_query "SELECT v, _valid_from, _valid_to FROM his.d ORDER BY _version" \
        "b,2023-12-31 23:00:00,2024-01-01 23:00:00" "c,2024-01-01 23:00:00,"
}

@test "columns and types follow the query, and numbers stay numbers on every engine" {
    C_COLUMNS='paid: {type: "decimal(8,2)"}' model "SELECT * FROM c" "time_zone: Asia/Tokyo" \
        "n: {key: [k], derived: \"SELECT 1 AS k, sum(paid) AS paid, max(size) AS size, TIMESTAMP '2024-05-01 12:00:00' AS noon FROM d\"}"
    on 1 c "id,paid,size 1,1.50,9 2,2,10"
    varve sync
    try varve show n --format jsonl
    expect_rows '{"k":1,"paid":3.50,"size":"9","noon":"2024-05-01 12:00:00"}'
    sed -i 's/paid: {/size: {type: integer}, paid: {/' varve.yml
    varve apply
    on 2 c "id,paid,size,city 1,1.50,9,Toboso 2,2,10,"
    try varve sync
    expect_stderr "d: column size follows its query from text to integer"
    expect_history d id,size,city 1,9,,1,2 1,9,Toboso,2, 2,10,,1,
    expect_history n k,size 1,10,1,
    varve model >applied.yml
    try_unwritten varve apply --model applied.yml --dry-run
    expect_status 0
    refute_stdout _derived_at
}

@test "a large result is sifted while it is read, and a key that comes twice is still found" {
    only_on duckdb postgres "Trino sifts within the load"
    export VARVE_BATCHES=1
    model "SELECT c.id, c.name FROM c JOIN p ON p.price = CAST(c.plan AS integer)"
    on 1 c "id,name,plan 1,Dulcinea,10 2,Sancho,20 3,Tome,20"
    on 1 p "id,price a,10 b,20"
    varve sync
    on 2 c "id,name,plan 1,Dulcinea,10 2,Panza,20 4,Teresa,20"
    VARVE_TRACE=1 try varve sync --format jsonl
    expect_stderr sift/rows
    expect_stdout '"rows":3,"added":1,"changed":1,"removed":1'
    on 3 p "id,price a,10 b,20 c,10"
    try varve sync
    expect_status 3
    expect_stderr "at 2024-01-03 00:00:00 has 1 duplicate key" 'id "1" is in 2 rows'
    expect_history d id,name 1,Dulcinea,1, 2,Sancho,1,2 2,Panza,2, 3,Tome,1,2 4,Teresa,2,
}

@test "a dry run says that it cannot follow the loads that it only rehearses" {
    write_lines varve.yml "tables:" "  c: {key: [id], source: {files: 'c_*.csv', at: name}}" \
        "  d: {key: [id], derived: 'SELECT id FROM c'}"
    write_lines c_2024-01-01.csv id 1
    try varve sync --dry-run
    expect_stderr "d would follow these loads too"
    try varve sync --format csv
    expect_stdout ",c,full," ",d,full,"
}
