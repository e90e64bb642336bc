#!/usr/bin/env bats
# The sieve and its cache, on files big enough to use them. tests/property/sieve.py tries far more.
# shellcheck disable=SC2154  # bats's `run` sets stderr

load sieving

@test "each day's load is sieved, and keeps the file's lines" {
    load_day 1 1.csv
    load_day 2 2.csv
    expect_sieved ,29999,0,1,1,
    expect_query "SELECT _line FROM varve_store.t__versions WHERE _load = 2" 20000
    load_day 3 1.csv
    expect_sieved ,30000,1,1,0,
    varve verify
}

@test "the engine leaves room for the cache, and gets it back" {
    only_on duckdb "a server has memory of its own"
    load_day 1 1.csv
    load_day 2 2.csv --memory 256MB
    expect_sieved ,29999,0,1,1,
    expect_equal "$(grep -oE 'tuning/memory|sieve/prior' <<<"$stderr" | xargs)" \
        "tuning/memory sieve/prior tuning/memory"
}

@test "--no-cache, a dry run and a refusal leave the cache alone" {
    load_day 1 1.csv --no-cache
    expect_equal "$(cache_file)" ""
    load_day 2 1.csv
    local before
    before=$(cksum "$(cache_file)")
    load_day 3 2.csv --dry-run
    expect_sieved ,29999,0,1,1,
    extract twice.csv "\$a 17,other,7"
    load_day 3 twice.csv
    expect_status 3
    expect_stderr "line 18, line 30002"
    load_day 3 2.csv --no-cache
    expect_unsieved ,29999,0,1,1,
    expect_equal "$(cksum "$(cache_file)")" "$before"
}

@test "the cache outlives an undo" {
    load_day 1 1.csv
    load_day 2 2.csv
    varve undo t
    load_day 3 2.csv
    expect_sieved ,29999,0,1,1,
    varve undo t
    load_day 4 1.csv
    expect_sieved ,30000,0,0,0,
    varve verify
}

@test "it outlives deltas, and a load that did not see it" {
    load_day 1 1.csv
    write_lines delta.csv id,v,n 7,other,7 new,row,7
    load_day 2 delta.csv --mode delta
    load_day 3 1.csv
    expect_sieved ,30000,0,1,1,
    load_day 4 2.csv --no-cache
    load_day 5 1.csv
    expect_sieved ,30000,1,1,0,
    varve verify
}

@test "a late file is sieved against its own time, and the next day against the last" {
    load_day 1 1.csv
    load_day 5 2.csv
    load_day 3 2.csv
    expect_sieved ,29999,0,1,1,
    expect_query "SELECT extract(day FROM _valid_from) FROM his.t WHERE id = '20000' ORDER BY _version" 1 3
    load_day 6 1.csv
    expect_sieved ,30000,1,1,0,
    varve verify
}

@test "it outlives a late file that rewrites every version" {
    load_day 2 1.csv
    load_day 1 1.csv
    load_day 3 2.csv
    expect_sieved ,29999,0,1,1,
    refute_stderr sieve/outdated
}

@test "it does not outlive an erasure that another machine made" {
    load_day 1 1.csv
    local cache
    cache=$(cache_file)
    cp "$cache" kept
    varve erase t 7 --yes
    cp kept "$cache"
    load_day 2 1.csv
    expect_unsieved ,30000,0,0,0,0,0,1,
}

@test "the cache of a copy that went another way is not used" {
    only_on duckdb "a file is easy to copy"
    load_day 1 1.csv
    cp warehouse.duckdb copy.duckdb
    load_day 2 2.csv
    load_day 2 1.csv --db copy.duckdb
    cp warehouse.duckdb.t.cache copy.duckdb.t.cache
    load_day 3 2.csv --db copy.duckdb
    expect_unsieved ,29999,0,1,1,
}

@test "a cache that cannot be written changes nothing" {
    load_day 1 1.csv
    local cache
    cache=$(cache_file)
    rm "$cache"
    mkdir -p "$cache/in-the-way"
    load_day 2 2.csv
    expect_unsieved ,29999,0,1,1,
    refute_stderr warning
}

@test "a number is read anew when a row far down changes its spelling" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {n: {type: 'decimal(9,3)'}}}}"
    extract 1.csv '/^9000,/s/7$/"1,234"/; /^9001,/s/7$/1.5/'
    extract 2.csv '/^9000,/s/7$/"1,234"/; /^9001,/s/7$/"1,5"/'
    load_day 1 1.csv
    load_day 2 1.csv
    load_day 3 2.csv
    expect_sieved ,30000,0,1,0,
    expect_query "SELECT n FROM his.t WHERE id = '9000' ORDER BY _version" 1234.000 1.234
}

@test "a load with a wrong year, once undone or overwritten, does not keep the sieve off" {
    load_day 1 1.csv
    varve load t 2.csv --at 2204-01-02
    varve undo t
    load_day 2 1.csv
    load_day 3 2.csv
    expect_sieved ,29999,0,1,1,
    varve load t 1.csv --at 2204-01-04 --mode overwrite --yes
    load_day 4 1.csv --mode overwrite --yes
    load_day 5 1.csv
    load_day 6 2.csv
    expect_sieved ,29999,0,1,1,
    varve verify
}

@test "a new cache knows a new key that came twice by the row that won" {
    { cat 1.csv && printf '%s\n' new,won,7 new,lost,7; } >twice.csv
    { cat 1.csv && echo new,lost,7; } >lost.csv
    load_day 1 1.csv --no-cache
    load_day 2 twice.csv --duplicates first
    load_day 3 lost.csv --duplicates first
    expect_sieved ,30001,0,1,0,
    expect_query "SELECT v FROM his.t WHERE id = 'new' ORDER BY _version" won lost
}
