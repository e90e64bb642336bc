#!/usr/bin/env bats
# A row with the delete marker needs only its key, and a sequence may be a time.

load ../../helpers

MARKER='delete_marker: {column: op, values: [D]}'

model() {
    write_lines varve.yml "tables:" "  t: {$1}"
}

# deliver DAY LINE...: with the flags in $FLAGS.
deliver() {
    local flags
    read -ra flags <<<"${FLAGS-}"
    write_lines day.csv "${@:2}" && varve load t day.csv --at "2024-01-0$1" "${flags[@]}"
}

@test "a removal may lack columns and cells, and its other values are not read" {
    model "key: [id], mode: delta, $MARKER, columns: {n: {type: integer, required: true}}"
    deliver 1 op,id,v,n I,{1,2,3,4,5,6},a,1
    deliver 2 op,id D,1
    deliver 3 op,id,v,n D,2 U,6,b,1 D,3,x,junk D,3,y,
    write_lines removals.jsonl '{"op": "D", "id": "4"}'
    write_lines changes.csv op,id,v,n U,6,c,1
    varve load t removals.jsonl --at 2024-01-04
    write_lines removals.csv id,op 5,D
    varve load t removals.csv changes.csv --at 2024-01-05
    expect_versions 1,a,1,2 2,a,1,3 3,a,1,3 4,a,1,4 5,a,1,5 6,a,1,3 6,b,3,5 6,c,5,
    varve verify
}

@test "any other row still needs every column, and a removal needs its whole key and its time" {
    model "key: [id], mode: delta, $MARKER"
    deliver 1 op,id,v I,1,a I,2,b
    FLAGS="--bad-rows reject" try_refused deliver 2 op,id D,1 U,2
    expect_stderr 'column "v" is missing'
    try_refused deliver 2 op,id,v D,1 U,2
    expect_stderr "1 bad row" "line 3: the row has only 2 cells"
    try_refused deliver 2 op,id,v D,1,a,more
    expect_stderr "the row has 4 cells"
    try_refused deliver 2 op,v,id D,1
    expect_stderr "too broken to show its key"
    FLAGS="--time-column at" try_refused deliver 2 op,id,v,at D,1
    expect_stderr "the row has only 2 cells"
    printf 'op,id,v\nD,1' >cut.csv
    try_refused varve load t cut.csv
    expect_stderr "cut short"
}

@test "the rows of a query are held to the same" {
    model "key: [id], mode: delta, $MARKER, columns: {n: {type: integer}}"
    deliver 1 op,id,v,n I,{1,2,3},a,1
    varve load t --query "SELECT 'D' AS op, '1' AS id" --at 2024-01-02
    varve load t --query "SELECT 'D' AS op, '2' AS id, 'x' AS v, 'junk' AS n" --at 2024-01-03
    try_refused varve load t --query "SELECT * FROM (VALUES ('D', '2'), ('U', '3')) AS x (op, id)"
    expect_stderr "are missing"
    expect_versions 1,a,1,2 2,a,1,3 3,a,1,
}

@test "in a table without a key, a removal needs every column" {
    model "mode: delta, $MARKER"
    deliver 1 op,id,v I,1,a I,1,
    try_refused deliver 2 op,id D,1
    expect_stderr '"v" is missing'
}

@test "a full delivery that lacks a column is refused, also if it is empty or the sieve knows its rows" {
    export VARVE_SIEVE=64
    model "key: [id], $MARKER"
    deliver 1 op,id,v I,{1,2,3},a
    FLAGS="--missing-columns empty" deliver 2 op,id I,{1,2,3}
    try_refused deliver 3 op,id I,{1,2,3}
    expect_stderr 'column "v" is missing'
    try_refused deliver 3 op,id
    expect_stderr 'column "v" is missing'
    deliver 3 op,id,v I,1, D,2 I,3,
    deliver 4 op,id,v I,1, D,2 D,3
    expect_versions 1,a,1,2 1,,2, 2,a,1,2 2,,2,3 3,a,1,2 3,,2,4
}

@test "a marker that is also among the nulls still removes" {
    model "key: [id], mode: delta, delete_marker: {column: op, values: ['-']}, read: {nulls: ['-']}"
    deliver 1 op,id,v +,1,a +,2,b
    deliver 2 op,id,v -,1,- +,2,-
    expect_versions 1,a,1,2 2,b,1,2 2,,2,
}

@test "a sequence of ISO times needs no type, and orders by the instant" {
    model "key: [id], mode: delta, sequence: s, $MARKER"
    deliver 1 op,id,s,v I,1,2024-01-01T10:00:00.000002,b I,1,2024-01-01T10:00:00.000001,a \
        I,2,2024-01-01T10:00Z,b I,2,2024-01-01T11:00+02:00,a I,3,9999-12-31,b I,3,0001-01-01,a
    deliver 2 op,id,s,v D,1,2024-01-02 U,1,2024-01-01,c U,2,2024-01-02,c D,2,2024-01-01
    try_refused deliver 3 op,id,s,v U,1,03/04/2024,c
    expect_stderr "is ambiguous" 'format: "DD/MM/YYYY"'
    try_refused deliver 3 op,id,s,v U,1,7,c U,1,2024-01-01,d
    expect_stderr 'line 3: column "s"'
    expect_versions 1,b,1,2 2,b,1,2 2,c,2, 3,b,1,
}

@test "a sequence that is declared a time takes a format, and holds across loads" {
    model "key: [id], mode: delta, time_column: t, sequence: s, columns: {s: {type: timestamp, format: DD/MM/YYYY}}"
    deliver 5 id,v,t,s 1,b,2024-01-01,01/02/2024 1,a,2024-01-01,02/01/2024 2,a,2024-01-01,02/01/2024
    deliver 6 id,v,t,s 1,older,2024-01-01,31/01/2024 2,newer,2024-01-01,31/01/2024
    expect_versions 1,b,1, 2,newer,1,
    varve load t --query "SELECT id, 'queried' AS v, TIMESTAMP '2024-01-01 00:00:00' AS t,
        TIMESTAMP '2024-01-31 12:00:00' AS s FROM (VALUES ('1'), ('2')) AS x (id)" --at 2024-01-07
    expect_versions 1,b,1, 2,queried,1,
    try varve sql t
    expect_status 2
    expect_stderr "a sequence of times"
    varve verify
}
