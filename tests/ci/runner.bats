#!/usr/bin/env bats
# The running of suites, and the audit that ends .ci/run, on a small project with the real scripts.

load ../helpers

setup() {
    common_setup
    mkdir -p scripts cmake tests/{a,web}
    cp "$PROJECT_ROOT"/scripts/{run-tests,run-suite,with-catalogs,*.py} scripts
    cp "$PROJECT_ROOT/cmake/suites.cmake" cmake
    cp "$PROJECT_ROOT/tests/helpers.bash" tests
    touch cmake/tests.cmake record
    write_lines CMakeLists.txt "cmake_minimum_required(VERSION 3.18)" "project(small NONE)" "include(cmake/suites.cmake)"
    cmake -B build >/dev/null
    ln -s "$(command -v varve)" build
    # The fixed suites are not in this project.
    scripts/run-tests --audit record | grep "^NOT RUN" | grep -v helpers.bash >absent
}

# suite BODY [NAME]: tests/a/one.bats, with a test that passes and one with that body.
suite() {
    write_lines "tests/a/${2:-one}.bats" "load ../helpers" "@test 'plain' { true; }" "@test 'odd' { $1; }"
    cmake -B build >/dev/null
}

# run_on ENGINE WORD...: no server is needed, as the tests open no warehouse. $WITH has more variables.
run_on() {
    try env -i PATH="${PATH//$BATS_LIBEXEC:/}" VARVE_TEST_RECORD=record VARVE_TEST_ENGINE="$1" \
        VARVE_TEST_FRESH_DB=true "${WITH[@]}" scripts/run-tests build "${@:2}"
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
        'console.log("not ok 2 # SKIP from_cmocka");'
    rm tests/helpers.bash
    run_on duckdb web/page
    expect_gaps 'tests/web/page: "from_cmocka" was skipped on duckdb (no reason)' \
        'tests/web/page: "inner" was skipped on duckdb (no reason)' \
        'tests/web/page: "later" was skipped on duckdb (soon)'
}

@test "a file that no suite runs or uses is a gap" {
    local stray="it is no suite in cmake/suites.cmake, and no test uses it"
    suite "true ./tool.py"
    run_on duckdb one
    write_lines tests/a/tool.py "import library" "import program" "# more.test.js"
    write_lines tests/a/program.py "if __name__ == '__main__': pass"
    touch tests/a/{library.py,more.test.js,good_test.c,bad_tests.c}
    expect_gaps "tests/a/bad_tests.c: $stray" "tests/a/more.test.js: $stray" "tests/a/program.py: $stray"
}

@test "only a failing suite's output is shown, and the total counts tests" {
    suite "echo '# all is well' >&3"
    suite "echo 'all is lost' && false" two
    suite "only_on trino 'it needs a cluster'" three
    run_on duckdb tests/a/ one:plain
    expect_status 1
    expect_stdout "all is lost" "5 passed, 1 failed, 1 skipped"
    refute_stdout "all is well"
}

@test "a suite runs only on the engines that it is labelled with" {
    mkdir tests/trino
    suite true ../trino/own
    run_on duckdb own.bats
    expect_status 1
    expect_stderr 'no suite on duckdb has "own.bats" in its name'
    run_on trino own.bats
    expect_stdout "2 passed, 0 failed"
}

@test "no two suites at a time have the same Trino catalogs" {
    local name hold="$PWD/held \$VARVE_TEST_FRESH_DB"
    mkdir -p cluster/lake{1,2,3,4}
    for name in one two three four; do
        suite "mkdir \"$hold\"; echo \"\$VARVE_DB,\$(\$VARVE_TEST_SECOND_DB)\" >>$PWD/got; sleep 1; rmdir \"$hold\"" $name
    done
    WITH=(JOBS=4 VARVE_TEST_TRINO="$PWD/cluster" VARVE_TEST_FRESH_DB=echo)
    run_on trino tests/a/
    expect_stdout "8 passed, 0 failed"
    expect_equal "$(sort -u got && rm got)" $'1,2\n3,4'
    WITH+=(VARVE_TEST_CATALOGS=3)
    run_on trino one two
    expect_status 0
    expect_equal "$(<got)" $'3,\n3,'
}

@test "the acceptance check counts a case only if its job ends well and says so" {
    mkdir -p shared/accept
    write_lines shared/accept/check.py "import sys" "name = sys.argv[-3]" \
        "if '--list' in sys.argv: print('a/good a/good2 a/short a/short2 a/silent a/status'); sys.exit()" \
        "print({'a/good': '2 passed, 0 failed', 'a/silent': ''}.get(name, '1 passed, 0 failed'))" \
        "sys.exit(name == 'a/status')"
    VARVE_SHARED=$PWD/shared try "$PROJECT_ROOT/scripts/accept" a/
    expect_status 1
    expect_stdout "2 passed, 4 failed"
}
