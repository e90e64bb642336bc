#!/usr/bin/env bats
# Parquet as input.

load ../helpers

# write_parquet FILE QUERY: by DuckDB itself, which has more types than varve writes.
write_parquet() {
    local library
    library=$(ldd "$(command -v varve)" | awk '/libduckdb/ { print $3 }')
    python3 "$PROJECT_ROOT/bench/duck.py" "$library" :memory: "COPY ($2) TO '$1' (FORMAT parquet)"
}

load_t() {
    varve load t "$@" --key id --at 2024-01-01
}

@test "numbers keep their types and digits" {
    write_parquet a.parquet "SELECT 1::TINYINT AS id, 4294967295::UINTEGER AS u,
        18446744073709551615::UBIGINT AS big, 0.1::FLOAT AS f, 1e-7::DOUBLE AS d,
        1.234::DECIMAL(9,3) AS m, true AS b"
    load_t a.parquet
    expect_query "SELECT id, u, big, f, d, m, b FROM his.t" \
        "1,4294967295,18446744073709551615,0.1,1e-07,1.234,true"
    expect_query "SELECT typeof(id), typeof(f), typeof(m), typeof(b) FROM his.t" \
        'BIGINT,DOUBLE,"DECIMAL(9,3)",BOOLEAN'
}

@test "times of every unit are read, and an instant ignores the table's time zone" {
    write_parquet a.parquet "SELECT 1 AS id, DATE '2024-03-04' AS d,
        TIMESTAMP_MS '2024-03-04 05:06:07.8' AS ms, TIMESTAMP_NS '2024-03-04 05:06:07.000001' AS ns,
        TIMESTAMPTZ '2024-03-04 05:06:07+02' AS instant"
    load_t a.parquet --time-zone Europe/Amsterdam
    expect_query "SELECT d, ms::TEXT, ns::TEXT, instant::TEXT FROM his.t" \
        "2024-03-04,2024-03-04 04:06:07.8,2024-03-04 04:06:07.000001,2024-03-04 03:06:07"
}

@test "Spark's timestamps are instants, which the table's time zone does not shift" {
    python3 "$PROJECT_ROOT/tests/read/spark_times.py" a.parquet
    load_t a.parquet --time-zone Asia/Tokyo
    local at="2024-03-04 05:06:07.8"
    expect_query "SELECT int96, millis, micros, nested ->> 'at' FROM his.t" "$at,$at,$at,$at"
}

@test "nanoseconds with a zone, which DuckDB cuts, bring a warning" {
    write_parquet a.parquet "SELECT 1 AS id, TIMESTAMP_NS '2024-03-04 05:06:07.123456789' AS v"
    # DuckDB cannot write this type, so turn on isAdjustedToUTC in the footer.
    LC_ALL=C sed -i 's/\x8c\x12\x1c\x3c/\x8c\x11\x1c\x3c/' a.parquet
    try load_t a.parquet
    expect_status 0
    expect_stderr "counts nanoseconds"
    expect_query "SELECT v FROM his.t" "2024-03-04 05:06:07.123456"
}

@test "bytes, nested values and types without a counterpart" {
    write_parquet a.parquet "SELECT 1 AS id, '\\x00\\xFF'::BLOB AS b, ''::BLOB AS none, '' AS s,
        {'z': [1, 2], 'a': MAP {'k': 'v'}} AS n, TIME '01:02:03' AS t, INTERVAL 2 DAY AS i,
        UUID '00000000-0000-0000-0000-00000000000a' AS u"
    load_t a.parquet
    expect_query "SELECT b, octet_length(none), length(s), n, t, i, u FROM his.t" \
        '00ff,0,0,"{""a"":{""k"":""v""},""z"":[1,2]}",01:02:03,2 days,00000000-0000-0000-0000-00000000000a'
}

@test "what no column can hold is a bad row, whose line is its row number" {
    local value
    for value in "'nan'::DOUBLE" "'-inf'::FLOAT" "TIMESTAMP_NS '2024-03-04 05:06:07.000000001'" \
        "'infinity'::TIMESTAMPTZ" "chr(0)" "['nan'::DOUBLE]"; do
        write_parquet a.parquet "SELECT range AS id, CASE WHEN id = 59000 THEN $value END AS v FROM range(60000)"
        try_refused load_t a.parquet
        expect_stderr "line 59001" "column"
    done
    load_t a.parquet --bad-rows reject
    expect_query "SELECT count(*) FROM his.t" 59999
}

@test "a path is no glob and no partition, and standard input works" {
    mkdir year=2024
    write_parquet year=2024/a1.parquet "SELECT 2 AS id, 'other' AS v"
    write_parquet plain "SELECT 1 AS id, 'a' AS v"
    cp plain 'year=2024/a[1].parquet'
    load_t 'year=2024/a[1].parquet'
    varve load t - --at 2024-01-02 <plain
    expect_versions 1,a,1,
    expect_query "SELECT count(*) FROM (DESCRIBE his.t) WHERE column_name = 'year'" 0
}

@test "names that collide are refused, not renamed" {
    write_parquet a.parquet "SELECT 1 AS id, 2 AS twin, 3 AS twix"
    LC_ALL=C sed -i s/twix/TWIN/g a.parquet
    try_refused load_t a.parquet
    expect_stderr TWIN
}

@test "a damaged file is refused" {
    write_parquet a.parquet "SELECT range AS id, md5(id::TEXT) AS v FROM range(5000)"
    head -c 9000 a.parquet >short
    try_refused load_t short
    expect_stderr "short is damaged"
    refute_stderr /dev/fd
    dd if=/dev/zero of=a.parquet bs=1 seek=5 count=200 conv=notrunc
    try_refused load_t a.parquet
    expect_stderr "a.parquet is damaged"
}

@test "a file without rows still has its columns" {
    write_parquet a.parquet "SELECT 1 AS id, 'a' AS v LIMIT 0"
    load_t a.parquet
    expect_query "SELECT count(v) FROM his.t" 0
}
