#!/usr/bin/env bats

load ../helpers

@test "the subsidiaries' report is reproduced beside its restated form" {
    TMPDIR=$PWD try "$PROJECT_ROOT/examples/subsidiaries/run"
    expect_status 0
    refute_stderr warning
    expect_stdout "cmp report.csv reproduced.csv" "$(printf '%s\n' \
        subsidiary,id,standing,amount,collateral,size \
        north,1,performing,115000,80000,large \
        north,2,performing,38000,,small \
        north,3,performing,260000,200000,large \
        south,1,performing,290000,,large \
        south,2,performing,720000,,large \
        west,1,performing,88000,,small \
        west,2,defaulted,15000,,small)"
    output=$(tr -s ' ' <<<"$output")
    expect_stdout "subsidiary id status amount size" "north 1 performing 105000 small" "$(printf '%s\n' \
        "north 1 115000 115000 performing performing large small" \
        "north 2 38000 38000 performing performing small small" \
        "north 3 260000 260000 performing performing large large" \
        "south 1 290000 290000 performing performing large large" \
        "south 2 720000 72000 performing defaulted large small" \
        "west 1 88000 88000 performing performing small small" \
        "west 2 15000 15000 defaulted defaulted small small")"
}
