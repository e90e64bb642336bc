#!/usr/bin/env bats
# Eight writers at once, from an empty warehouse on, while readers look.

load ../helpers

ROWS=300

setup() {
    common_setup
    only_on duckdb postgres "tests/trino/transaction.bats races Trino's writers"
    local day
    for day in {1..8}; do
        { echo id,v && seq -f "%g,$day" "$ROWS"; } >"$day.csv"
    done
}

# Every delivery gives all keys one value, so a half-seen load would show two, or fewer rows.
read_until_done() {
    while [[ ! -e finished ]]; do
        varve query "SELECT count(*) AS n, count(DISTINCT v) AS kinds FROM his.$1_current" --format csv \
            --wait 200 2>>unread | tail -n +2 >>seen
    done
}

# race WAIT TABLE...: day N goes into the Nth table. Leaves each writer's status and errors in files.
race() {
    local wait=$1 day=0 table writers=()
    shift
    read_until_done "$1" 3>&- &
    read_until_done "$1" 3>&- &
    for table in "$@"; do
        day=$((day + 1))
        { varve load "$table" "$day.csv" --key id --at "2024-01-0$day" --wait "$wait" 2>"said.$day" &&
            echo 0 || echo $?; } 3>&- | tail -n 1 >"status.$day" &
        writers+=($!)
    done
    wait "${writers[@]}"
    until [[ -s seen ]] || ! grep -q '^0$' "status.1"; do sleep 0.1; done
    touch finished
    wait
    expect_equal "$(grep -vx "$ROWS,1" seen)" ""
    expect_equal "$(grep '^error' unread | grep -Ev 'no (varve )?warehouse|does not exist')" ""
}

@test "on one table, every delivery lands once and in its place" {
    race 200 t t t t t t t t
    expect_equal "$(sort -u status.*)" 0
    expect_query "SELECT count(*), count(DISTINCT _row_id) FROM his.t WHERE v = CAST(_version AS varchar)" \
        $((8 * ROWS)),$((8 * ROWS))
    expect_query "SELECT count(DISTINCT load_id), max(load_id) FROM varve_meta.loads" 8,8
    varve verify
}

@test "on several tables, too" {
    race 200 a b c d a b c d
    expect_equal "$(sort -u status.*)" 0
    expect_query "SELECT count(*), min(v), max(v) FROM his.c" $((2 * ROWS)),3,7
    expect_query "SELECT count(DISTINCT load_id), max(load_id) FROM varve_meta.loads" 8,8
    varve verify
}

@test "a writer that gives up waiting says so, and leaves nothing" {
    varve load t 1.csv --key id --at 2023-12-31
    race 0 t t t t t t t t
    local day landed=1
    for day in {1..8}; do
        if [[ $(<"status.$day") == 0 ]]; then
            landed=$((landed + 1))
        else
            expect_equal "$(<"status.$day")" 1
            grep -q -- "^hint:.*--wait" "said.$day"
        fi
    done
    ((landed < 9))
    expect_query "SELECT count(*) FROM varve_meta.loads" "$landed"
    varve verify
}
