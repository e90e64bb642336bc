#!/usr/bin/env bats
# Within a json value, 1.0 and 1 are one number. A new column stores the shortest spelling. One that
# holds numbers as they were written keeps them, and their hashes.

load ../../helpers

# model SETTINGS_OF_V [KEY]
model() {
    write_lines varve.yml "tables:" "  t: {key: [${2:-id}], columns: {v: {$1}}}"
}

# deliver DAY ROW...: of id,v.
deliver() {
    write_lines day.csv id,v "${@:2}" && varve load t day.csv --at "2024-01-0$1"
}

# start_as_written DAY ROW...: loads v as text, and then makes it json.
start_as_written() {
    model "" && deliver "$@" && model "type: json" && varve apply
}

hashes() {
    varve query "SELECT id, _hash FROM his.t ORDER BY id, _version" --format csv
}

@test "a new column stores one spelling of each number, and no other digit is lost" {
    write_lines 1.jsonl '{"id":1,"v":[1.0]}' '{"id":2,"v":[1e2]}' '{"id":3,"v":[-0.0]}' '{"id":4,"v":[1.50]}' \
        '{"id":5,"v":[100000000000000000000000]}' '{"id":6,"v":[9007199254740993.0]}' '{"id":7,"v":["1.0"]}'
    varve load t 1.jsonl --key id --at 2024-01-01
    deliver 2 '1,[1]' '2,[100.00]' '3,[0]' '4,[15E-1]' '5,[1e+23]' '6,[9007199254740992]' '7,"[""1""]"'
    varve load t --query "SELECT 1 AS id, '[1.000]' AS v" --mode delta --at 2024-01-03
    expect_versions '1,[1],1,' '2,[100],1,' '3,[0],1,' '4,[1.5],1,' '5,[1e23],1,' \
        '6,[9007199254740993],1,2' '6,[9007199254740992],2,' '7,"[""1.0""]",1,2' '7,"[""1""]",2,'
    varve verify
}

@test "numbers that are stored as written keep their hashes, with the sieve too" {
    export VARVE_SIEVE=64
    start_as_written 1 '1,[1.0]' '2,[2]' '3,[3.0]'
    local before
    before=$(hashes)
    deliver 2 '1,[1.0]' '2,[2]' '3,[3.0]'
    deliver 3 '1,[1]' '2,[2.0]' '3,[3.0]'
    deliver 4 '1,[1]' '2,[2.0]' '3,[3.0]' '3,[3e0]'
    expect_equal "$(hashes)" "$before"
    deliver 5 '1,[1.1]' '2,[2.0]' '3,[3]'
    expect_versions '1,[1.0],1,5' '1,[1.1],5,' '2,[2],1,' '3,[3.0],1,'
    varve verify
}

@test "a late file and a replacement take the spelling of the version that they meet" {
    start_as_written 2 '1,[1.0]'
    deliver 4 '1,[2]'
    deliver 6 '1,[3.0]'
    deliver 1 '1,[1]'
    deliver 5 '1,[3]'
    expect_versions '1,[1.0],1,4' '1,[2],4,5' '1,[3.0],5,'
    write_lines right.csv id,v '1,[1.00]'
    varve load t right.csv --replaces 2
    expect_versions '1,[1.0],1,5' '1,[3.0],5,'
    varve verify
}

@test "batches and rows with their own times agree with the history and with each other" {
    start_as_written 1 '1,[1.0]'
    write_lines batches.csv id,v,at '1,[1],2024-01-02' '1,[2.0],2024-01-03' '1,[2],2024-01-04'
    varve load t batches.csv --batch-column at
    write_lines events.csv id,v,at '1,[2e0],2024-01-05' '2,[5.0],2024-01-05' '2,[5.00],2024-01-06'
    varve load t events.csv --mode delta --batch-column none --time-column at
    expect_query "SELECT id, CAST(extract(day FROM _valid_from) AS integer) FROM his.t ORDER BY id, _version" \
        1,1 1,3 2,5
    varve verify
}

@test "another spelling does not overwrite a value" {
    start_as_written 1 '1,[1.0]' '2,[2.0]'
    model "type: json, on_change: overwrite"
    varve apply
    deliver 2 '1,[1]' '2,[3]'
    expect_versions '1,[1.0],1,' '2,[3],1,'
    varve verify
}

@test "a json key is found and erased under each spelling" {
    model "type: json" v
    deliver 1 '1,[1.0]' '2,[2]'
    deliver 2 '1,[1]' '2,[2.0]'
    expect_versions '1,[1],1,' '2,[2],1,'
    try varve history t '[1.0]' --format csv
    expect_stdout '1,[1],2024-01-01'
    varve erase t '[1.0]' --yes
    deliver 3 '1,[1.00]' '2,[2]'
    expect_versions '2,[2],1,'
}

@test "a key that is stored as written stays itself, and stays erased when all loads are undone" {
    model "" v
    deliver 1 '1,[1.0]' '2,[2.0]'
    model "type: json" v
    varve apply
    varve erase t '[1.0]' --yes
    deliver 2 '1,[1.0]' '2,[2.0]'
    expect_versions '2,[2.0],1,'
    varve undo t 3
    varve undo t 1
    deliver 3 '1,[1.0]' '2,[2.0]'
    expect_query "SELECT id FROM his.t" 2
    varve verify
}

@test "a number that printed SQL stored as written starts no version either" {
    only_on duckdb postgres "tests/trino/script.bats runs the printed SQL there"
    load ../../command/sql/compare
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {id: {}, v: {type: json}}}"
    write_lines day.csv id,v '1,[2]'
    varve load t day.csv --at 2024-01-01
    varve sql t --part setup --output setup.sql
    varve sql t --part load --output load.sql
    client setup.sql
    run_printed_load "2024-01-02 00:00:00" "('1', '[1.0]')"
    write_lines day.csv id,v '1,[1.0]'
    varve load t day.csv --at 2024-01-03
    expect_versions '1,[2],1,2' '1,[1.0],2,'
}
