# The PostgreSQL driver: values, names and users' SQL.

load postgres

@test "the driver passes the validation suite" {
    VARVE_TEST_URL=$VARVE_DB CMOCKA_MESSAGE_OUTPUT=TAP run -0 engine_engine_test
    expect_stdout "ok - tests" "ok - server_tests"
    refute_stdout "# SKIP"
}

@test "a NUL in text makes a bad row, which can be kept" {
    varve load t one.csv --key id --at 2024-01-01
    varve load t one.csv --key id --db local.duckdb
    varve query "SELECT * FROM (VALUES ('1', 'a'), ('2', 'b' || chr(0) || 'c')) t (id, v)" \
        --db local.duckdb --output nul.parquet
    try_refused varve load t nul.parquet --at 2024-01-02
    expect_stderr 'line 2: column "v"' NUL
    varve load t nul.parquet --at 2024-01-02 --bad-rows reject
    expect_query "SELECT count(*) FROM his.t_errors" 1
}

@test "long names that start alike stay apart, and read back whole" {
    local long
    long=$(printf 'é%.0s' {1..40})
    write_lines wide.csv "id,${long}1,${long}2" 1,a,b
    varve load "${long}x" wide.csv --key id
    varve load "${long}y" one.csv --key id
    try varve show "${long}x" --format csv
    expect_rows "id,${long}1,${long}2" 1,a,b
    expect_query "SELECT \"${long}2\" FROM his.\"${long}x_current\"" b
    expect_query "SELECT v FROM his.\"${long}y_as_of\"('2999-01-01') ORDER BY v" a b
    varve verify
}

@test "a query's types are mapped, whatever the role's settings" {
    varve load t one.csv --key id
    export PGTZ=Asia/Tokyo PGDATESTYLE=German PGCLIENTENCODING=LATIN1
    export PGOPTIONS="-c bytea_output=escape -c standard_conforming_strings=off"
    try varve query "SELECT 1::int2 a, 0.5::real b, 1.50 c, true d, '\\x00ff'::bytea e, 'é' f,
        '2024-01-02 09:00+01'::timestamptz g, ARRAY[1, 2] h, '1 day'::interval i; -- done" --format csv
    expect_rows a,b,c,d,e,f,g,h,i '1,0.5,1.50,true,00ff,é,2024-01-02 08:00:00,"[1,2]",1 day'
}

@test "a query can never write" {
    varve load t one.csv --key id
    sql "CREATE SEQUENCE s; CREATE FUNCTION wipe() RETURNS int LANGUAGE sql
         AS 'DELETE FROM varve_meta.loads RETURNING 1'"
    local before query
    before=$(warehouse_checksum)
    for query in "DELETE FROM varve_meta.loads" "DELETE FROM varve_meta.loads RETURNING 1" \
        "WITH d AS (DELETE FROM varve_meta.loads RETURNING 1) SELECT * FROM d" "SELECT wipe()" \
        "SELECT 1; COMMIT; DELETE FROM varve_meta.loads" "SET transaction_read_only = off" \
        "COPY varve_meta.loads FROM STDIN" "COPY varve_meta.loads TO STDOUT" "SELECT 1 INTO made" \
        "EXPLAIN ANALYZE DELETE FROM varve_meta.loads" "SELECT nextval('s')" ""; do
        try varve query "$query"
        expect_status 2 || fail_test "$query"
    done
    # The server lets these through in a read-only transaction.
    try varve query "EXPLAIN ANALYZE CREATE TABLE made AS SELECT 1"
    try varve query "SELECT lo_create(0)"
    expect_equal "$(sql "SELECT count(*) FROM pg_largeobject_metadata")" 0
    expect_equal "$(warehouse_checksum)" "$before"
}

@test "a query that fails after its first rows fails" {
    varve load t one.csv --key id
    try varve query "SELECT 1 / (5000 - n) FROM generate_series(1, 6000) n" --format csv
    expect_status 1
    expect_stderr "division by zero"
}

@test "an interrupt cancels the statement on the server" {
    varve load t one.csv --key id
    local running="FROM pg_stat_activity WHERE wait_event = 'PgSleep'" ended=0
    varve query "SELECT pg_sleep(600)" 2>said 3>&- &
    await "SELECT count(*) = 1 $running"
    kill -TERM $!
    wait $! || ended=$?
    [[ $ended -ne 0 ]]
    grep -q interrupted said
    expect_equal "$(sql "SELECT count(*) $running")" 0
}

# read_during_rewrite QUERY: it starts while another session rewrites the versions of t.
read_during_rewrite() {
    varve load t one.csv --key id
    sql "ALTER TABLE varve_store.t__versions ADD spare float DEFAULT random();
         DO 'BEGIN WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted)
             LOOP PERFORM pg_sleep(0.02); END LOOP; END'" 3>&- &
    await "SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    try "$@"
    wait $!
}

@test "a query that waited for a rewritten table sees its rows" {
    read_during_rewrite varve query "SELECT count(*) AS n FROM his.t" --format csv
    expect_rows n 2
}

@test "a question that waited for a rewritten table does not take it for empty" {
    read_during_rewrite varve show t
    expect_status 1
    expect_stderr "replaced a table" "hint:"
}
