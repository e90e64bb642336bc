#!/usr/bin/env bats
# What a load remarks on: a noisy column, and a repeat of an undone load.

load ../../helpers

# extract FILE V STAMP [ROWS]: 100 rows, of which the first ROWS have these values.
extract() {
    { echo id,v,stamp; seq 100 | sed "1,${4:-100}s/\$/,$2,$3/; /,/!s/\$/,a,mon/"; } >"$1"
}

@test "a column that alone changes most rows draws a hint" {
    extract a.csv a mon
    extract b.csv a tue
    varve load t a.csv --key id
    try varve load t b.csv
    expect_stderr '"stamp" alone causes nearly all of the 100 changes' "on_change: ignore"
}

@test "no hint for few changes, changes in two columns, or a new column" {
    extract a.csv a mon
    extract few.csv a tue 30
    extract both.csv b wed
    sed 's/$/,new/' both.csv >wider.csv
    varve load t a.csv --key id
    for file in few.csv both.csv wider.csv; do
        try varve load t "$file"
        expect_status 0
        refute_stderr "on_change"
    done
}

@test "the repeat of an undone load says so, and --at TIME brings it back" {
    write_lines t-2024-01-01.csv id,v 1,a
    varve load t t-2024-01-01.csv --key id --at name
    varve undo t
    try_unwritten varve load t t-2024-01-01.csv --at name
    expect_stderr "then undone" "--at TIME"
    varve load t t-2024-01-01.csv --at 2024-01-01
    expect_versions 1,a,1,
}
