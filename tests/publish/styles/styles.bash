# Shared by the suites of the styles' options: `load styles`, after `load ../../helpers`.

# model TABLE_LINE...
model() {
    write_lines varve.yml "tables:" "${@/#/  }"
}

# expect_answer SQL LINE...: [Name] stands for "Name", and a midnight is its date.
expect_answer() {
    local rows
    rows=$(set -o pipefail && varve query --format csv "${1//[][]/\"}" | sed -e 1d -e 's/ 00:00:00//g') ||
        fail_test "the query failed: $1" || return
    expect_equal "$rows" "$(printf '%s\n' "${@:2}")"
}

# Makes a copy of the warehouse the one in use. From a server it goes to DuckDB.
use_copy() {
    varve copy --to copy.duckdb
    export VARVE_DB=copy.duckdb
}
