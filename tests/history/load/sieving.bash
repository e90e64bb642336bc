# What the tests of the sieve share: two days of 30,000 rows, and loads that show how they were staged.
# shellcheck disable=SC2154  # bats's `run` sets stderr

load ../../helpers

# extract FILE [SED_SCRIPT]: 30,000 rows, over 1 MB.
extract() {
    seq 30000 | sed -E '1i id,v,n' | sed -E '2,$s/$/,"the same long text, every day",7/' | sed -E "${2-}" >"$1"
}

setup() {
    common_setup
    extract 1.csv
    extract 2.csv '/^20000,/s/same/new/; /^5,/d'
}

cache_file() {
    find "$BATS_TEST_TMPDIR" -name '*.cache*'
}

# load_day N FILE [FLAG...]
load_day() {
    VARVE_TRACE=1 try varve load t "$2" --key id --at "2024-01-0$1" --format csv "${@:3}"
}

expect_sieved() {
    expect_status 0 && expect_stderr sieve/prior && expect_stdout "$1"
}

expect_unsieved() {
    expect_status 0 && refute_stderr sieve/prior && expect_stdout "$1"
}
