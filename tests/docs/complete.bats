#!/usr/bin/env bats
# Each line of the docs' code blocks has a test, or a reason in unrun.txt.
# shellcheck disable=SC2016  # awk has its own $

load ../helpers
load pages

# is_tested PAGE LANGUAGE
is_tested() {
    case $2:$1 in
    yaml:* | json:* | text:docs/reference/commands.md | sh:docs/how-to/reproduce-a-report.md) ;; # examples.bats
    c:docs/how-to/install.md) ;; # tests/cmake/install.bats
    python:docs/reference/python.md) ;; # tests/python/test_calls.py
    sql:docs/how-to/build-a-star.md) ;; # tests/publish/views/recipes.bats
    sh:docs/tutorial.md | console:docs/tutorial.md) ;; # tutorial.bats
    sh:* | console:*) grep -qE "^[^#]*run_page $1" "$BATS_TEST_DIRNAME"/*.bats ;;
    sql:*) grep -qE "^[^#]*run_sql $1" "$BATS_TEST_DIRNAME"/*.bats ;;
    *) false ;;
    esac
}

@test "a test runs each kind of code block on each page" {
    local page language
    pages >names
    grep -qx README.md names
    while read -r page; do
        examples "$page" >lines
        while read -r language; do
            is_tested "$page" "$language" ||
                fail_test "no test runs the $language blocks of $page: add one, or a reason to unrun.txt"
        done < <(cut -f 1 lines | sort -u)
    done <names
}

@test "each line of unrun.txt has a page and a reason" {
    pages >names
    try awk -F ' [|] ' 'NR == FNR { known[$0]; next } !/^#/ && !($1 in known && NF == 3 && $3)' \
        names "$BATS_TEST_DIRNAME/unrun.txt"
    expect_status 0
    expect_rows
}
