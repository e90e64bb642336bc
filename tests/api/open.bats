#!/usr/bin/env bats
# Finding, sharing and recognising the warehouse.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load ../helpers

setup() {
    common_setup
    write_lines a.csv id,v 1,A
}

@test "--db goes before VARVE_DB, that before the model, and that before the default" {
    only_on duckdb "the default warehouse is a file"
    write_lines other.yml "warehouse: model.duckdb"
    VARVE_DB=env.duckdb varve load t a.csv --key id --model other.yml --db flag.duckdb
    expect_equal "$(echo ./*.duckdb)" ./flag.duckdb
    VARVE_DB=env.duckdb varve load t a.csv --key id --model other.yml
    expect_equal "$(echo ./*.duckdb)" "./env.duckdb ./flag.duckdb"
    varve load t a.csv --key id --model other.yml
    expect_equal "$(echo ./*.duckdb)" "./env.duckdb ./flag.duckdb ./model.duckdb"
    varve load t a.csv --key id
    [[ -f warehouse.duckdb ]]
}

@test "an empty --db does not fall back to another warehouse" {
    try_unwritten varve load t a.csv --key id --db ""
    expect_status 2
    expect_stderr --db
}

@test "a variable gives the warehouse in the model, in --db and in VARVE_DB" {
    second_warehouse
    mkdir etl
    write_lines etl/varve.yml 'warehouse: ${WH}'
    WH=$SECOND_DB VARVE_DB='' varve load t a.csv --key id --model etl/varve.yml
    WH=$SECOND_DB try varve show t --format csv --db '${WH}'
    expect_rows id,v 1,A
    WH=$SECOND_DB VARVE_DB='${WH}' try varve model
    expect_stdout "key: [id]"
    expect_equal "$(ls etl)" varve.yml
}

@test "a relative path from a variable starts at the model's folder, and nothing is expanded twice" {
    only_on duckdb "only a file has a path"
    mkdir 'etl${X}'
    write_lines 'etl${X}/varve.yml' 'warehouse: ${WH}.duckdb'
    WH='key=a ${X}' X=no varve load t a.csv --key id --model 'etl${X}/varve.yml'
    [[ -f 'etl${X}/key=a ${X}.duckdb' ]]
}

@test "an unset or empty variable creates nothing" {
    write_lines varve.yml 'warehouse: ${WH}w.duckdb'
    VARVE_DB='' try env -u WH varve load t a.csv --key id
    expect_status 2
    expect_stderr "WH is not set" "hint: export WH"
    WH='' VARVE_DB='' try varve load t a.csv --key id
    expect_status 2
    expect_stderr "WH is empty" "hint: export WH"
    expect_equal "$(echo ./*)" "./a.csv ./varve.yml"
    varve load t a.csv --key id --db "${VARVE_DB:-other.duckdb}"
}

@test "a question creates no warehouse" {
    try_unwritten varve show t
    expect_status 1
    expect_stderr "varve load"
    [[ $ENGINE != duckdb ]] || expect_stderr "no warehouse at warehouse.duckdb"
}

@test "a file that is not a warehouse is left alone" {
    only_on duckdb "a server has no warehouse file"
    write_lines warehouse.duckdb "some notes"
    try_unwritten varve load t a.csv --key id
    expect_status 1
    expect_stderr "cannot open the warehouse" hint:
}

@test "a second writer waits its turn, up to --wait" {
    mkfifo slow.csv
    varve load t slow.csv --key id --at 2024-01-01 3>&- &
    local first=$!
    # This returns once the first load reads its input, and by then it holds the warehouse.
    exec 5>slow.csv
    try varve load t a.csv --wait 0
    varve load t a.csv --at 2024-01-02 2>second.log 3>&- 5>&- &
    local second=$!
    until [[ -s second.log ]] || ! kill -0 "$second"; do sleep 0.05; done
    printf 'id,v\n1,B\n' >&5
    exec 5>&-
    wait "$first"
    wait "$second"
    expect_status 1
    expect_stderr "is locked" --wait
    grep -q waiting second.log
    expect_versions 1,B,1,2 1,A,2,
}

@test "a warehouse in a newer format is neither read nor written" {
    varve load t a.csv --key id
    engine_sql "UPDATE varve_meta.format SET version = 999"
    for command in "show t" "load t a.csv"; do
        # shellcheck disable=SC2086  # the command is several words
        try_unwritten varve $command
        expect_status 1
        expect_stderr "format version 999" "upgrade varve"
    done
}
