#!/usr/bin/env bats
# What a derived table does not take. Its inputs' own loads land all the same.

load derive

# expect_refused_query QUERY TEXT...: by apply and by sync.
expect_refused_query() {
    model "$1"
    try_unwritten varve apply
    expect_status 2 && expect_stderr "derived table d" "${@:2}" || return
    try varve sync
    expect_status 3 && expect_stderr "${@:2}"
}

@test "a result with a duplicate or empty key is refused with its time, until that is undone" {
    D_KEY=plan model "SELECT plan, name FROM c"
    on 1 c "id,name,plan 1,Dulcinea,a 2,Sancho,b"
    varve sync
    on 2 c "id,name,plan 1,Aldonza,a 2,Sancho,b" "id,name,plan 1,Sancho,b 2,Sancho,b"
    try varve sync
    expect_status 3
    expect_stderr "d: the query's result at 2024-01-03 00:00:00 has 1 duplicate key" 'plan "b" is in 2 rows'
    expect_state d refused "duplicate key"
    expect_history d plan,name a,Dulcinea,1, b,Sancho,1,
    varve undo c
    on 4 c "id,name,plan 1,Aldonza,"
    try varve sync
    expect_status 3
    expect_stderr "the query's result at 2024-01-04 00:00:00 has a bad row"
    varve undo c
    varve undo c
    varve sync
    varve status
}

@test "a query must give the same rows again, from tracked columns" {
    export C_COLUMNS="seen: {on_change: ignore}"
    model "$JOINED"
    on 1 c "id,name,plan,seen 1,Dulcinea,a,x"
    on 1 p "id,price a,10"
    expect_refused_query "SELECT id FROM c WHERE seen = 'x'" "the column seen of c, which is untracked"
    expect_refused_query "SELECT * FROM c" "the column seen of c"
    expect_refused_query "SELECT id, now() AS t FROM c" "another result each time"
    expect_refused_query "SELECT id FROM his.c_current" "not the name of a stored table"
    expect_refused_query "SELECT 1 AS id" "reads no table"
    expect_refused_query "SELECT name FROM c" "gives no column id"
    expect_refused_query "SELECT id, nmae FROM c" nmae
    model "SELECT id, name AS seen FROM c;"
    varve sync
    C_COLUMNS="$C_COLUMNS, name: {on_change: overwrite}" model "SELECT id, name AS seen FROM c"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "the column name of c"
}

@test "a query that fails on a value names the times, and the hint works before a first load too" {
    model "SELECT id, CAST(name AS integer) AS n FROM c"
    varve status
    on 1 c "id,name 1,Dulcinea"
    try varve sync
    expect_status 1
    expect_stderr "d: its query fails at 2024-01-01 00:00:00: " "varve rebuild"
    refute_stderr queried/
    model "SELECT id, name FROM c"
    varve rebuild d
    expect_history d id,name 1,Dulcinea,1,
    varve status
}

@test "a cycle is refused by name" {
    model "SELECT id FROM e" "" "e: {key: [id], derived: 'SELECT d.id FROM d JOIN c ON c.id = d.id'}"
    on 1 c "id 1"
    try varve apply
    expect_status 2
    expect_stderr "cycle: d reads e, e reads d"
    try varve sync
    expect_status 3
    expect_stderr "refused: d, e"
}

@test "it takes no delivery, undo or setting of one" {
    model "$JOINED"
    three_days
    varve sync
    local words
    for words in "load d c-1.csv" "import d c-1.csv --style dbt" "undo d" "sql d"; do
        # shellcheck disable=SC2086
        try_refused varve $words
        expect_stderr "d is derived from a query"
    done
    for words in "mode: delta" "duplicates: first" "columns: {name: {on_change: ignore}}"; do
        model "$JOINED" "$words"
        try varve sync
        expect_status 2
        expect_stderr "line 4" "cannot go with derived"
    done
}
