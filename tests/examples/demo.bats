#!/usr/bin/env bats

load ../helpers

# expect_after COMMAND PATTERN: a line of what the demo's COMMAND printed matches PATTERN.
expect_after() {
    local rest=${output#*"\$ $1"}
    [[ $rest != "$output" ]] || fail_test "the demo did not run: $1" || return
    grep -Eq "$2" <<<"${rest%%$'\n\n# '*}" || fail_test "expected after $1: $2"
}

@test "the demo tells its story and leaves nothing behind" {
    TMPDIR=$PWD try "$PROJECT_ROOT/examples/demo"
    expect_status 0
    expect_after "varve sync --at 2024-03-05" "orders.* 4 +1 +0 +0"
    expect_after "varve changes customer" "Bergen.*Tromsø"
    expect_after "varve status --at 2024-03-07" "product +ok.*missing 2024-03-06"
    expect_after "varve status --at 2024-03-08" "orders +refused +2024-03-07"
    expect_after "varve changes shop" "Porto.*Braga"
    expect_after "varve history shop 2" "plus.*2024-03-06.*2024-03-08"
    expect_stderr "shops-2024-03-11.csv" "hint:"
    expect_after "varve show shop --at 2024-03-07" "Blue Kettle.*plus"
    expect_after "varve query" "Porto.*2024-03-04.*2024-03-06"
    expect_equal "$(find . -mindepth 1 ! -name "varve-$(id -u)")" "" # the one shared spill folder stays
}
