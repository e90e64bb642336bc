#!/usr/bin/env bats
# daily/ has the SQL of an ordinary day's load in each dialect, so that a review shows what a change
# does to it. With VARVE_RECORD_DAILY=1 these tests write the files anew.
# shellcheck disable=SC2154  # bats's `run` sets stderr

load ../../helpers

setup() {
    common_setup
    write_lines varve.yml "tables:" "  customer:" "    key: [id]" \
        "    columns: {id: {type: integer}, name: {}, city: {}}"
}

expect_recorded() {
    local recorded=$BATS_TEST_DIRNAME/daily/$1.sql
    [[ -z ${VARVE_RECORD_DAILY-} ]] || cp daily.sql "$recorded"
    diff -u "$recorded" daily.sql
}

# The trace from the plan's first statement to its last, less what differs between two runs.
statements_of_plan() {
    sed -E -n -e 's/^note: +[0-9.]+ ms  (.*)/\n-- step: \1/' \
        -e "s/TIMESTAMP '20(2[5-9]|[3-9].)-[^']*', '[^']*'/:now, :user/" \
        -e 's/"work_[0-9a-f]{24}_/"work_/g' -e 's/varve_input_0x[0-9a-f]+/varve_input/' \
        -e '/-- step: coverage\/last_key_id/,$p' |
        awk '/^-- step: / && logged { exit } /^-- step: log\/append/ { logged = 1 } NF || last { print } { last = NF }'
}

@test "the daily load runs the SQL that is checked in" {
    { echo id,name,city && seq -f "%.0f,Ada,Oslo" 30; } >monday.csv
    sed -e '/^7,/s/Oslo/Bergen/' -e '/^9,/d' -e '$a 31,Bo,Lund' monday.csv >tuesday.csv
    export VARVE_SIEVE=9999 # as for a large file
    varve load customer monday.csv --at 2024-01-01
    VARVE_TRACE=2 try varve load customer tuesday.csv --at 2024-01-02
    expect_status 0
    statements_of_plan <<<"$stderr" >daily.sql
    expect_recorded "$ENGINE"
}

@test "the printed T-SQL load is the one that is checked in" {
    only_on duckdb "printing needs no server"
    varve sql customer --dialect tsql --part load | sed 's/ Printed by varve .*//' >daily.sql
    expect_recorded tsql
}
