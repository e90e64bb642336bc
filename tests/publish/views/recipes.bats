#!/usr/bin/env bats
# Runs the model and the queries of docs/how-to/build-a-star.md as the page has them, on the files of examples/star.
# shellcheck disable=SC2016  # awk has its own $

load ../../helpers

setup_file() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    section "The model" | block yaml >varve.yml
    cp -R "$PROJECT_ROOT/examples/star/drop" .
    varve sync
    export RECIPE_DB=${VARVE_DB:-$PWD/warehouse.duckdb}
}

setup() {
    cd "$BATS_FILE_TMPDIR/scratch" || return
}

# section HEADING
section() {
    awk -v heading="## $1" '/^## / { wanted = $0 == heading } wanted' "$PROJECT_ROOT/docs/how-to/build-a-star.md"
}

# block LANGUAGE
block() {
    awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside'
}

# expect_recipe HEADING: the section's query gives the section's table.
expect_recipe() {
    local rows
    mapfile -t rows < <(section "$1" | sed -nE '/^\|-/d; /^\|/ { s/^\| | ?\|$//g; s/ ?\| ?/,/g; p; }')
    try varve query "$(section "$1" | block sql)" --db "$RECIPE_DB" --format csv
    expect_status 0 && expect_rows "${rows[@]}"
}

@test "the page's model is the example's" {
    diff varve.yml "$PROJECT_ROOT/examples/star/varve.yml"
}

@test "two histories join with the period that one lacks, and without equal neighbours" {
    expect_recipe "Join two histories"
}

@test "a fact meets one version at a boundary, the first before any load, and else the unknown member" {
    expect_recipe "Join facts to the version valid at their time"
}

@test "two histories join at one time" {
    only_on duckdb postgres "Trino has no table functions"
    expect_recipe "Join two histories at one time"
}

@test "the page has no query but these three" {
    expect_equal "$(grep -c '^```sql' "$PROJECT_ROOT/docs/how-to/build-a-star.md")" 3
}
