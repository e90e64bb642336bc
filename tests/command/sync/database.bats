#!/usr/bin/env bats
# How the tables of a source land, and what a sync does when some cannot.
# shellcheck disable=SC2016  # ${NAME} is for varve to expand

load source

@test "the tables get one time, the catalog's keys and references, and a new one joins" {
    varve sync
    expect_query "SELECT count(*), count(DISTINCT delivered_at) FROM varve_meta.loads" 2,1
    source_sql "UPDATE a SET v = 'c' WHERE id = 1; ALTER TABLE b ADD more int; CREATE TABLE c (id int PRIMARY KEY)"
    try varve sync --format csv
    expect_loads a,0,1,0 b,0,0,0 c,0,0,0
    refute_password s3cr
    try varve model
    expect_stdout "key: [id]" references more
    echo "$output" >varve.yml
    try_unwritten varve apply
    expect_stderr "already matches"
    rm varve.yml
    try varve sync --format csv
    expect_loads a,0,0,0 b,0,0,0 c,0,0,0
}

@test "refused tables hold the others back, and their warnings, unless it is to keep going" {
    source_sql "CREATE TABLE c (id int PRIMARY KEY, v text); INSERT INTO c VALUES (1, 'c');
                INSERT INTO b VALUES (2, 1); CREATE TABLE d AS SELECT * FROM c; ALTER TABLE d ADD PRIMARY KEY (id)"
    night 0
    source_sql "DELETE FROM b WHERE id = 2; ALTER TABLE a DROP v, ALTER id TYPE numeric(5,1); ALTER TABLE c DROP v"
    night 3
    expect_loads
    expect_stderr "public.a" "public.c" "retired: true" "2 more are held back" "refused: a, c"
    refute_stderr removes
    refute_stderr widened
    expect_states a,refused b,refused c,refused d,refused
    night 3 --keep-going
    expect_loads b,0,0,1 d,0,0,0
    expect_stderr "removes 1"
    expect_states a,refused b,ok c,refused d,ok
    try varve sync --at 2024-01-03 --keep-going
    expect_query "SELECT table_name FROM varve_meta.runs WHERE outcome = 'known' ORDER BY 1" b d
    model tables: "  a: {columns: {v: {retired: true}}}" "  c: {columns: {v: {retired: true}}}"
    varve apply
    night 0
    expect_states a,ok b,ok c,ok d,ok
}

@test "a table that may not be read is one table's failure" {
    source_sql "CREATE ROLE guest LOGIN PASSWORD '$SERVER_PASSWORD'; GRANT USAGE ON SCHEMA public TO guest;
                GRANT SELECT ON b TO guest"
    URL=${URL/reader/guest} model
    night 1
    expect_loads
    expect_stderr "permission denied for table a" "grant SELECT"
    night 1 --keep-going
    expect_loads b,1,0,0
    expect_states a,failed b,ok
    source_sql "GRANT SELECT ON a TO guest"
    night 0
    expect_states a,ok b,ok
}

@test "one source's failure does not stop another, and outranks a refusal" {
    model "  down: {url: 'postgresql://u:hunter2@/d?host=$PWD'}" '  unset: {url: "${NO_SUCH}"}'
    night 1
    expect_loads a,2,0,0 b,1,0,0
    expect_stderr "down: cannot connect" "NO_SUCH is not set" "failed: down, unset"
    refute_password hunter2
    expect_states a,ok b,ok down,failed unset,failed
    night 0 B
    expect_loads b,0,0,0
    source_sql "DROP TABLE b"
    night 1
    expect_stderr "failed: down, unset; refused: b"
    model '    tables: ["!b"]'
    night 0
    expect_states a,ok b,ok
    night 2 nothing
    expect_stderr 'no source or table is called "nothing"'
}

@test "a source that is down is reported beside a table from files, with the model file or without" {
    write_lines 2024-01-01.csv id,v 1,a
    local files="tables: {t: {key: [id], source: {files: '*.csv', at: name}}}"
    model "$files"
    night 0
    URL="postgresql:///d?host=$PWD" model "$files"
    night 1
    expect_states a,failed b,failed t,ok
    rm varve.yml
    expect_states a,failed b,failed t,ok
}

@test "a dry run writes nothing, and prints the rows of the real run" {
    model "  twin: {url: '$URL', prefix: t_}" tables: "  q: {key: [id], source: {url: '$URL', query: TABLE a}}"
    local rehearsed
    for DAY in 1 2; do
        try_unwritten varve sync --at "2024-01-0$DAY" --format csv --dry-run
        expect_status 0
        rehearsed=$(cut -d, -f1-4,6- <<<"$output")
        try varve sync --at "2024-01-0$DAY" --format csv
        expect_equal "$(cut -d, -f1-4,6- <<<"$output")" "$rehearsed"
        source_sql "UPDATE a SET v = 'c'; ALTER TABLE b ALTER a_id TYPE bigint, ADD IF NOT EXISTS more int"
    done
    expect_loads a,0,2,0 b,0,0,0 t_a,0,2,0 t_b,0,0,0 q,0,2,0
}

@test "a watermark makes deltas, looks back, sees deletions with --mode full, and is undone" {
    source_sql "ALTER TABLE a ADD seen timestamp DEFAULT '2024-01-01 12:00'"
    model tables: "  a: {source: {watermark: seen, lookback: 2 hours}}"
    varve apply
    night 0
    source_sql "DELETE FROM a WHERE id = 2; INSERT INTO a VALUES (3, 'c', '2024-01-01 11:00'), (4, 'd', '2024-01-01')"
    night 0 a
    expect_loads a,1,0,0
    night 0 a --mode full
    expect_loads a,1,0,1
    source_sql "INSERT INTO a VALUES (5, 'e', '2024-01-02'), (6, 'f', '2024-01-03')"
    night 0
    varve undo a
    night 0
    expect_loads a,2,0,0 b,0,0,0
    try_unwritten varve apply
    expect_stderr "already matches"
}

@test "a table that is new in a sync with --mode delta does not keep that mode" {
    night 0 --mode delta
    source_sql "DELETE FROM a WHERE id = 2"
    night 0
    expect_loads a,0,0,1 b,0,0,0
}

@test "a history that passes to another table is not read from the old watermark" {
    write_lines varve.yml tables: \
        "  a: {key: [id], source: {url: '$URL', query: SELECT * FROM a WHERE id = 2, watermark: id}}"
    night 0
    model tables: "  a: {source: {watermark: id}}"
    varve apply
    night 0 a
    expect_loads a,1,0,0
    varve undo a
    night 0 a
    expect_loads a,1,0,0
    source_sql "CREATE TABLE x.c AS SELECT 0 AS id, 'z' AS v; DROP TABLE a CASCADE"
    model tables: "  a: {source: {watermark: id}, aliases: [x.c]}"
    night 0 a
    expect_loads a,1,0,0
}

@test "a query's warnings wait for its load to land" {
    only_on duckdb postgres "on Trino a persisted view that fails holds up no load"
    write_lines varve.yml tables: "  a: {key: [id], source: {url: '$URL', query: TABLE a}}" \
        views: "  one: {sql: 'SELECT CAST(max(v) AS integer) AS n FROM his.a_current', persist: true}"
    source_sql "UPDATE a SET v = '1'"
    night 0
    varve apply
    source_sql "DELETE FROM a WHERE id = 2; UPDATE a SET v = 'x'"
    night 1
    refute_stderr removes
    expect_states a,failed
    source_sql "UPDATE a SET v = '2'"
    night 0
    expect_stderr "removes 1"
    expect_states a,ok
}

@test "an erased key stays out, and no refusal remembers it" {
    source_sql "CREATE TABLE c (name text, v text); INSERT INTO c VALUES ('Quixote', 'a'), ('Sancho', 'b')"
    model tables: "  c: {key: [name]}"
    night 0
    source_sql "INSERT INTO c VALUES ('Quixote', 'again')"
    night 3
    expect_stderr Quixote
    varve erase c Quixote --yes
    night 0
    expect_query "SELECT name FROM his.c" Sancho
    refute_password Quixote
}

@test "a warehouse of format 1 takes a first sync" {
    only_on duckdb postgres "Trino has no archive of this story"
    tar --extract --zstd --file "$PROJECT_ROOT/tests/compat/released/format-1-slips-$ENGINE.tar.zst"
    [[ $ENGINE == duckdb ]] || psql -Xq -v ON_ERROR_STOP=1 "$VARVE_DB" -f warehouse.sql >/dev/null
    model
    try_unwritten varve sync --dry-run
    expect_status 0
    night 0
    expect_loads a,2,0,0 b,1,0,0
    varve status db
    varve verify
}

@test "Ctrl-C ends the read, and nothing lands or is recorded as a trouble" {
    source_sql "CREATE VIEW slow AS SELECT 1 AS id FROM pg_sleep(60)"
    model "  later: {url: '$URL', prefix: l_, tables: [a]}"
    expect_cancelled postgresql_sql "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'" sync
    expect_equal "$(<cancelled.txt)" "error: interrupted"
    expect_query "SELECT (SELECT count(*) FROM varve_meta.loads), count(*) FROM varve_meta.runs" 0,0
}

@test "many wide tables land together within a small --memory" {
    only_on duckdb "a server has its own memory"
    local table columns statements=
    columns=$(printf ", 'x'::text AS c%s" {1..30})
    for table in t{1..25}; do
        statements+="CREATE TABLE $table AS SELECT 1 AS id $columns; ALTER TABLE $table ADD PRIMARY KEY (id);"
    done
    source_sql "$statements"
    night 0 --memory 300MB
    source_sql "$(printf "UPDATE t%s SET c1 = 'y';" {1..25})"
    night 0 --memory 300MB
    expect_query "SELECT sum(changed) FROM varve_meta.loads" 25
}

@test "record_source: full names the source, its database, the schema and the table" {
    model tables: "  a: {record_source: full}"
    night 0
    expect_query "SELECT DISTINCT _source FROM his.a" db.postgres.public.a
    expect_query "SELECT count(*) FROM his.b WHERE _source LIKE 'postgresql:%'" 1
}
