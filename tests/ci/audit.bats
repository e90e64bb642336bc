#!/usr/bin/env bats
# The audit that ends .ci/run, on a small project with the real scripts.

load ../helpers

setup() {
    common_setup
    mkdir -p scripts cmake tests/{a,web}
    cp "$PROJECT_ROOT"/scripts/{run-tests,*.py} scripts
    cp "$PROJECT_ROOT/tests/helpers.bash" tests
    touch cmake/tests.cmake record
    # The runner's fixed suites are not in this project.
    scripts/run-tests --audit record | grep "^NOT RUN" | grep -v helpers.bash >absent
}

# suite BODY: tests/a/one.bats, with a test that passes and one with that body.
suite() {
    write_lines tests/a/one.bats "load ../helpers" "@test 'plain' { true; }" "@test 'odd' { $1; }"
}

# run_on ENGINE WORD: no server is needed, as the tests open no warehouse.
run_on() {
    try env -i PATH="${PATH//$BATS_LIBEXEC:/}" VARVE_TEST_RECORD=record VARVE_TEST_ENGINE="$1" \
        VARVE_TEST_FRESH_DB=true scripts/run-tests "$(dirname "$(command -v varve)")" "$2"
}

# expect_gaps LINE...
expect_gaps() {
    try scripts/run-tests --audit record
    expect_status 1
    expect_equal "$(grep -vxFf absent <<<"$output" | sed -n 's/^NOT RUN //p')" "$(printf '%s\n' "$@")"
}

@test "a suite must run whole, and a pattern must select a test" {
    suite true
    run_on duckdb one:nothing
    expect_status 1
    : >record
    run_on duckdb one:plain
    expect_gaps "tests/a/one.bats: no step ran the whole suite"
    run_on duckdb one
    expect_gaps
}

@test "a test for another engine must pass there" {
    suite "only_on postgres 'it needs a server'"
    run_on duckdb one
    expect_status 0
    expect_gaps 'tests/a/one.bats: "odd" passed on no engine (only on postgres: it needs a server)'
    run_on postgres one:odd
    expect_gaps
}

@test "any other skip is shown and is a gap, even if the test passes elsewhere" {
    suite "[[ \$ENGINE == postgres ]] || skip 'it takes root'"
    run_on postgres one
    run_on duckdb one
    expect_status 0
    expect_stdout "skipped: odd (it takes root)"
    expect_gaps 'tests/a/one.bats: "odd" was skipped on duckdb (it takes root)'
}

@test "node's and cmocka's skips are gaps too" {
    write_lines tests/web/page.test.js 'const { test } = require("node:test");' \
        'test("outer", (t) => t.test("inner", { skip: true }));' 'test("later", { todo: "soon" });' \
        'console.log("3: not ok 2 # SKIP from_cmocka");'
    rm tests/helpers.bash
    run_on duckdb web/page
    expect_gaps 'tests/web/page: "from_cmocka" was skipped on duckdb (no reason)' \
        'tests/web/page: "inner" was skipped on duckdb (no reason)' \
        'tests/web/page: "later" was skipped on duckdb (soon)'
}

@test "a file that no suite runs or uses is a gap" {
    local stray="it is no suite in scripts/run-tests, and no test uses it"
    suite "true ./tool.py"
    run_on duckdb one
    write_lines tests/a/tool.py "import library" "import program" "# more.test.js"
    write_lines tests/a/program.py "if __name__ == '__main__': pass"
    touch tests/a/{library.py,more.test.js,good_test.c,bad_tests.c}
    expect_gaps "tests/a/bad_tests.c: $stray" "tests/a/more.test.js: $stray" "tests/a/program.py: $stray"
}
