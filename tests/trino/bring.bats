#!/usr/bin/env bats
# How rows get from the embedded DuckDB into a work table.

load ../helpers
load trino

EDGES=$(
    cat <<'SQL'
SELECT n::BIGINT AS n, t AS "a ""b", i::BIGINT AS "größe", c::DECIMAL(38,10) AS "a.b", d::DOUBLE AS "$x",
    f AS "名前", dt::DATE AS "a,b", ts::TIMESTAMP AS " x", b::BLOB AS "1"
FROM (VALUES
  (1, 'it''s' || chr(0) || '😀\', '-9223372036854775808', '0.0000000001', '-0.0', true, '0001-01-01',
    '0001-01-01 00:00:00.000001', '\x00\xff'),
  (2, '', '9223372036854775807', '-1234567890123456789012345678.0123456789', 'nan', false, '9999-12-31',
    '9999-12-31 23:59:59.999999', ''),
  (3, 'null', '0', '0', '-inf', NULL, '1582-10-10', '1969-12-31 23:59:59.5', NULL),
  (4, NULL, NULL, NULL, '5e-324', NULL, NULL, NULL, NULL)) AS v (n, t, i, c, d, f, dt, ts, b)
SQL
)
MANY="SELECT range AS n FROM range(3000)"

# Sets $STAGED, a URL whose stage is a new folder with an awkward name.
prepare() {
    mkdir "it's a=b"
    STAGED="$URL?stage=$PWD/it's a=b"
    trino_probe "$URL" run "CREATE SCHEMA probe"
}

expect_clean_stage() {
    expect_equal "$(ls -A "it's a=b")" ""
}

@test "edge values and odd names arrive unchanged, inline and through Parquet" {
    prepare
    try trino_probe "$STAGED" bring "$EDGES" query "SELECT * FROM probe.brought ORDER BY n"
    expect_rows 4 "$(trino_probe "$URL" duckdb "$EDGES")"
    try trino_probe "$STAGED" bring "SELECT e.* FROM ($EDGES) AS e, range(600)" \
        query "SELECT * FROM probe.brought WHERE n < 9 ORDER BY n" run "DELETE FROM probe.brought WHERE n = 1"
    expect_rows 2400 "$(trino_probe "$URL" duckdb "SELECT e.* FROM ($EDGES) AS e, range(600) ORDER BY n")" 600
    try trino_probe "$STAGED" bring "$EDGES LIMIT 0"
    expect_rows 0
    expect_clean_stage
}

@test "without a stage, rows go in statements under Trino's limit" {
    prepare
    try trino_probe "$URL" bring "SELECT range AS n, repeat('''', 1000) AS t FROM range(300)" \
        query "SELECT count(DISTINCT n) AS n, sum(length(t)) AS t FROM probe.brought"
    expect_rows 300 "n:integer|t:integer" "300|300000"

    try trino_probe "$URL" bring "SELECT repeat('x', 1100000) AS t"
    expect_stderr "too long" "stage=FOLDER"
    try trino_probe "$STAGED" bring "SELECT repeat('x', 1100000) AS t"
    expect_rows 1
}

@test "a stage that the cluster cannot see, or that is missing, is an error" {
    prepare
    try trino_probe "$STAGED&stage_location=file://$PWD/elsewhere" bring "$MANY"
    expect_status 1
    expect_stderr "see the \`stage\` folder"
    try trino_probe "$STAGED&stage_catalog=absent" bring "$MANY"
    expect_stderr "absent" "must name a Hive catalog"
    try trino_probe "$STAGED/absent" bring "$MANY"
    expect_stderr "cannot write in the staging folder"
    expect_clean_stage
}

@test "what a lost connection leaves in the stage, the next command removes" {
    prepare
    start_proxy --after "CREATE OR REPLACE TABLE" --always drop
    try trino_probe "$PROXIED?retry=1&stage=$PWD/it's a=b" bring "$MANY"
    expect_stderr "lost the connection to Trino" "hint: run the command again"
    local name
    name=$(basename "it's a=b"/* .lock)
    try trino_probe "$URL" query "SHOW TABLES FROM hive.varve_stage LIKE '$name'"
    expect_rows Table:text "$name"

    mkdir "it's a=b/$name" && touch "it's a=b/$name/data_0.parquet" # as after a kill
    flock "it's a=b/$name.lock" trino_probe "$STAGED"               # as while its maker lives
    [[ -e "it's a=b/$name/data_0.parquet" ]]
    try trino_probe "$STAGED" query "SHOW TABLES FROM hive.varve_stage LIKE '$name'"
    expect_rows Table:text
    expect_clean_stage
}
