#!/usr/bin/env bats

load ../helpers

# printed COMMAND: the rows that the story shows under each step that begins so, with single spaces.
printed() {
    awk -v step="\$ $1" '/^(\$ |$)/ { row = index($0, step) == 1; next } row && row++ > 2 { $1 = $1; print }' \
        <<<"$output"
}

@test "the star's facts meet the version of their time, and follow a late file and its undo" {
    local others first late
    TMPDIR=$PWD try "$PROJECT_ROOT/examples/star/run"
    expect_status 0
    expect_stdout "dim_customer  behind"

    others=(
        "2 Bodø 20 3 0001-01-01 00:00:00 2024-02-01 00:00:00 false"
        "2 Bodø 4 2024-02-01 00:00:00 2024-04-01 00:00:00 false"
        "2 Bodø 25 5 2024-04-01 00:00:00 9999-12-31 00:00:00 true"
        "3 Molde 10 6 0001-01-01 00:00:00 2024-03-01 00:00:00 false"
        "3 Molde 10 7 2024-05-01 00:00:00 9999-12-31 00:00:00 true"
        -1
    )
    first=(
        "1 Oslo 10 1 0001-01-01 00:00:00 2024-03-01 00:00:00 false"
        "1 Bergen 10 2 2024-03-01 00:00:00 9999-12-31 00:00:00 true"
        "${others[@]}"
    )
    late=(
        "1 Oslo 10 1 0001-01-01 00:00:00 2024-02-15 00:00:00 false"
        "1 Bergen 10 9 2024-02-15 00:00:00 9999-12-31 00:00:00 true"
        "${others[@]}"
    )
    expect_equal "$(printed "varve history")" "$(printf '%s\n' "${first[@]}" "${late[@]}")"

    others=(
        "4 2 2024-03-10 10:00:00 4 Bodø"
        "5 3 2024-03-15 10:00:00 -1"
        "6 9 2024-04-10 10:00:00 -1"
        "7 3 2024-05-10 10:00:00 7 Molde 10"
    )
    first=(
        "1 1 2023-12-20 10:00:00 1 Oslo 10"
        "2 1 2024-02-20 10:00:00 1 Oslo 10"
        "3 1 2024-03-01 00:00:00 2 Bergen 10"
        "${others[@]}"
    )
    late=(
        "1 1 2023-12-20 10:00:00 1 Oslo 10"
        "2 1 2024-02-20 10:00:00 9 Bergen 10"
        "3 1 2024-03-01 00:00:00 9 Bergen 10"
        "${others[@]}"
    )
    expect_equal "$(printed "varve query")" "$(printf '%s\n' "${first[@]}" "${late[@]}" "${first[@]}")"
}
