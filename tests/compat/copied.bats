#!/usr/bin/env bats
# A copy of a released warehouse gives its recorded answers, and goes on loading alike.

load ../helpers

# Less what each engine spells in its own way: the objects, and bytes in the record of a failed check.
portable() {
    awk '/^\$ / { is_skipped = $0 == "$ varve objects" } !is_skipped' "$1" | sed 's/\\x00\\xFF/00ff/'
}

# expect_same_after FORMAT DB...: copies that format's DuckDB archive to each DB from the one before.
# The last is then loaded on.
expect_same_after() {
    tar --extract --zstd --file "$BATS_TEST_DIRNAME/released/format-$1-duckdb.tar.zst"
    local before target
    before=$(cksum <warehouse.duckdb)
    export VARVE_DB=warehouse.duckdb
    ./ask >original
    for target in "${@:2}"; do
        varve copy --to "$target"
        VARVE_DB=$target
        ./ask >copied
        diff <(portable original) <(portable copied)
    done
    ./carry-on >now
    diff later-answers now
    expect_equal "$(cksum <warehouse.duckdb)" "$before"
}

@test "a file of format 1 is copied as it is, with the history of its objects" {
    only_on duckdb "there is no server in it"
    expect_same_after 1 copy.duckdb
    diff original copied
}

@test "a file of format 1 is upgraded on its way to PostgreSQL" {
    only_on postgres "it is the target"
    expect_same_after 1 "$VARVE_DB"
}

@test "the story goes from DuckDB to PostgreSQL and back" {
    only_on postgres "it is the target"
    expect_same_after 2 "$VARVE_DB" back.duckdb
}
