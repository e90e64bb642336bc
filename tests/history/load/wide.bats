#!/usr/bin/env bats
load ../../helpers

# One row per argument KEY:VALUE, with that value in each of 1,200 columns.
wide_file() {
    echo "id,$(seq -s, -f 'c%g' 1200)"
    for row in "$@"; do
        echo "${row%:*}$(seq 1200 | sed "s/.*/,${row#*:}/" | tr -d "\n")"
    done
}

@test "a table wider than the engine's expression depth rejects duplicates and verifies" {
    wide_file 1:a 2:a 2:b >wide.csv
    try varve load t wide.csv --key id --duplicates reject
    expect_status 0
    expect_query "SELECT count(*) AS n FROM his.t_errors" 2
    try varve verify
    expect_status 0
}
