# Shared by every bats file: `load ../helpers`.
#
# Each test starts in an empty scratch folder with the built program on PATH. A file that needs its
# own setup() calls common_setup first. Run a command with `try`, then check it with expect_*:
#
#     try varve show customer --format csv
#     expect_status 0
#     expect_rows "id,name" "1,Ada"
#
# The warehouse is a DuckDB file, unless VARVE_TEST_ENGINE is postgres or trino. Then
# VARVE_TEST_FRESH_DB is a command that prints the URL of an empty warehouse, and each test gets one
# in VARVE_DB. If that command reuses a catalog, VARVE_TEST_SECOND_DB is one for another catalog.
#
# shellcheck disable=SC2154  # bats's `run` sets status, output and stderr

bats_require_minimum_version 1.5.0

PROJECT_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ENGINE=${VARVE_TEST_ENGINE:-duckdb}

common_setup() {
    local build=${VARVE_BUILD:-build}
    [[ $build == /* ]] || build=$PROJECT_ROOT/$build
    [[ -x $build/varve ]] || fail_test "$build/varve is not built"
    PATH=$build:$PATH
    unset VARVE_DB NO_COLOR COLUMNS
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    mkdir -p "$BATS_TEST_TMPDIR/scratch"
    cd "$BATS_TEST_TMPDIR/scratch" || return
    empty_warehouse
}

setup() {
    common_setup
}

# only_on ENGINE... REASON: skips the test on every other engine. It is the only skip that .ci/run
# allows, and scripts/tap.py knows it by its first words.
only_on() {
    [[ $# -ge 2 && ${!#} == *" "* ]] || fail_test "only_on needs engines and a reason" || return
    [[ " ${*:1:$#-1} " == *" $ENGINE "* ]] || skip "only on ${*:1:$#-1}: ${!#}"
}

# Starts again with an empty warehouse.
empty_warehouse() {
    if [[ $ENGINE == duckdb ]]; then
        rm -f warehouse.duckdb*
    else
        VARVE_DB=$(eval "${VARVE_TEST_FRESH_DB:?}") || return
        export VARVE_DB
    fi
}

# Sets $SECOND_DB to another empty warehouse on the same engine, for --db.
# shellcheck disable=SC2034
second_warehouse() {
    case $ENGINE in
    duckdb) SECOND_DB=$PWD/second.duckdb && rm -f "$SECOND_DB"* ;;
    postgres) SECOND_DB=$(eval "$VARVE_TEST_FRESH_DB") ;;
    trino)
        [[ -n ${VARVE_TEST_SECOND_DB-} ]] || skip "VARVE_TEST_SECOND_DB names no second catalog"
        SECOND_DB=$(eval "$VARVE_TEST_SECOND_DB")
        ;;
    esac
}

# engine_sql STATEMENT...: runs SQL that may write, without varve. Trino takes one statement in each
# argument. A server's rows are printed with commas between the values.
engine_sql() {
    if [[ $ENGINE == duckdb ]]; then
        local library
        library=$(ldd "$(command -v varve)" | awk '/libduckdb/ { print $3 }')
        python3 "$PROJECT_ROOT/bench/duck.py" "$library" "${VARVE_DB:-warehouse.duckdb}" \
            "$(printf '%s;\n' "$@")"
    else
        "$PROJECT_ROOT/tests/warehouse.py" sql "$VARVE_DB" "$@"
    fi
}

# build_target NAME: a program that only some tests need. Suites run side by side, so they take turns.
build_target() {
    (cd "$PROJECT_ROOT" && flock "${VARVE_BUILD:-build}" cmake --build "${VARVE_BUILD:-build}" --target "$1" >&2)
}

# write_lines FILE LINE...
write_lines() {
    local file=$1
    shift
    printf '%s\n' "$@" >"$file"
}

# Runs a command that may fail, and keeps its $status, $output and $stderr.
try() {
    run --separate-stderr "$@"
}

fail_test() {
    printf '%s\n' "$@" "-- status: ${status-}" "-- stdout:" "${output-}" "-- stderr:" "${stderr-}" >&2
    return 1
}

expect_status() {
    [[ $status -eq $1 ]] || fail_test "expected status $1"
}

# expect_stdout TEXT...: standard output contains each TEXT.
expect_stdout() {
    local text
    for text in "$@"; do
        [[ $output == *"$text"* ]] || fail_test "expected on stdout: $text" || return
    done
}

# expect_stderr TEXT...: standard error contains each TEXT. After a plain `run`, which merges the
# two streams, it looks in $output.
expect_stderr() {
    local text
    for text in "$@"; do
        [[ ${stderr-$output} == *"$text"* ]] || fail_test "expected on stderr: $text" || return
    done
}

refute_stdout() {
    [[ $output != *"$1"* ]] || fail_test "did not expect on stdout: $1"
}

refute_stderr() {
    [[ ${stderr-$output} != *"$1"* ]] || fail_test "did not expect on stderr: $1"
}

# expect_rows LINE...: standard output is exactly these lines. Without arguments it is empty.
expect_rows() {
    local expected
    expected=$(printf '%s\n' "$@")
    [[ $output == "$expected" ]] || fail_test "expected exactly:" "$expected"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail_test "expected: $2" "but got: $1"
}

expect_no_file() {
    [[ ! -e $1 ]] || fail_test "did not expect the file $1"
}

warehouse_checksum() {
    if [[ $ENGINE == duckdb ]]; then
        find . -maxdepth 1 -name 'warehouse.duckdb*' -exec cksum {} +
    else
        "$PROJECT_ROOT/tests/warehouse.py" contents "$VARVE_DB"
    fi
}

# try_unwritten COMMAND...: as `try`, and the warehouse keeps every byte, or stays absent. On a
# server it keeps every object and row.
try_unwritten() {
    local before after
    before=$(warehouse_checksum) || return
    try "$@"
    after=$(warehouse_checksum) || return
    [[ $after == "$before" ]] ||
        fail_test "the warehouse was written:" "$(diff <(echo "$before") <(echo "$after"))"
}

# try_refused COMMAND...: it ends with status 3 and a hint, and writes nothing.
try_refused() {
    try_unwritten "$@" && expect_status 3 && expect_stderr "hint:"
}

# expect_query SQL LINE...: the query's rows, as CSV without the header, are exactly these.
expect_query() {
    local rows
    rows=$(set -o pipefail && varve query "$1" --format csv | tail -n +2) ||
        fail_test "the query failed: $1" || return
    expect_equal "$rows" "$(printf '%s\n' "${@:2}")"
}

# expect_versions LINE...: the history of the table t(id, v), each version as id,v,from,to with the
# times as days of the month.
expect_versions() {
    expect_query "SELECT id, v, CAST(extract(day FROM _valid_from) AS integer) AS first_day,
                         CAST(extract(day FROM _valid_to) AS integer) AS last_day
                  FROM his.t ORDER BY id, _version" "$@"
}

# Whether the text is in any table, or in any byte of an embedded warehouse's folder.
is_stored() {
    if [[ $ENGINE == duckdb ]]; then
        grep -rqaF "$1" --exclude='*.csv' --exclude='*.yml' .
    else
        "$PROJECT_ROOT/tests/warehouse.py" rows "$VARVE_DB" | grep -F "$1" >/dev/null
    fi
}

refute_stored() {
    local text
    for text in "$@"; do
        ! is_stored "$text" || fail_test "still stored: $text" || return
    done
}

# load_days TABLE CSV...: loads each text as the next day of January 2024, from FIRST_DAY or the first
# on. A space in it ends a line.
load_days() {
    local table=$1 day=${FIRST_DAY:-1} text
    for text in "${@:2}"; do
        tr ' ' '\n' <<<"$text" >"$table-$day.csv"
        varve load "$table" "$table-$day.csv" --at "$(printf 2024-01-%02d "$day")" --max-deletes 100% || return
        ((++day))
    done
}

# expect_confirmation TEXT COMMAND...: without --yes it tells TEXT and writes nothing. A dry run
# then reports what the real one does, whose results stay.
expect_confirmation() {
    local rehearsed
    try_unwritten "${@:2}" && expect_status 2 && expect_stderr "$1" --yes || return
    try_unwritten "${@:2}" --dry-run --format jsonl && expect_status 0 && expect_stderr "$1" || return
    rehearsed=$(without_clock <<<"$output")
    try "${@:2}" --yes --format jsonl && expect_status 0 || return
    expect_equal "$(without_clock <<<"$output")" "$rehearsed"
}

without_clock() {
    sed -E 's/"(loaded|dropped)_at":"[^"]*"//'
}
