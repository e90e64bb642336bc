#!/usr/bin/env bats
# The printed SQL, run alone on Trino. tests/command/sql/load.bats has more cases for the other engines.
# shellcheck disable=SC2034  # compare.bash reads HEADER and TABLE

load ../helpers
load ../command/sql/compare

@test "the printed SQL gives the history of varve load, and refuses before it writes" {
    HEADER='Order No,v,seen'
    model "key: [Order No]" "columns: {Order No: {}, v: {}, seen: {on_change: ignore}}"
    deliver 01 "1,it's,a" 2,å,a 3,c,a
    deliver 04 "1,it's,b" 2,B,b 4,,b
    deliver 03 1,x,c 2,å,c 3,c,c
    run ! printed_load "2024-01-05 00:00:00" "$(as_values 7,a,a 7,b,a)"
    expect_stdout "duplicate key with differing values: Order No 7"
    expect_same_history 7
}
