#!/usr/bin/env bats
# The keys and types of a source's tables, as they change.
# shellcheck disable=SC2016  # the backticks are varve's

load source

@test "a wider or narrower type starts no version, in a key or beside a new column" {
    source_sql "CREATE TABLE c (id int PRIMARY KEY, i int, big bigint, n numeric(5,2), open numeric(5,2),
                    f numeric(5,2), d date, flag bool, fewer numeric(10,4), day timestamp, word text);
                INSERT INTO c VALUES (1, 1, 9007199254740993, 1.5, 1.5, 0.1, '2024-01-01', true, 1.5, '2024-01-01', '7');
                CREATE TABLE keyless (i int, d date); INSERT INTO keyless VALUES (1, '2024-01-01')"
    night 0 c keyless
    source_sql "ALTER TABLE c ALTER id TYPE text, ALTER i TYPE numeric(12,2), ALTER big TYPE numeric,
                    ALTER n TYPE numeric(10,4), ALTER open TYPE numeric, ALTER f TYPE float8, ALTER d TYPE timestamp,
                    ALTER flag TYPE text, ALTER fewer TYPE numeric(5,2), ALTER day TYPE date,
                    ALTER word TYPE int USING word::int, ADD more int;
                ALTER TABLE keyless ALTER i TYPE numeric(20,2), ALTER d TYPE timestamp, ADD more int"
    night 0 c keyless
    expect_loads c,0,0,0 keyless,0,0,0
    expect_stderr "column n is widened from decimal(5,2) to decimal(10,4)"
    source_sql "UPDATE c SET n = 1.2345, d = '2024-01-01 10:00'; INSERT INTO c (id) VALUES ('01')"
    night 0 c
    expect_loads c,1,1,0
    expect_query "SELECT n, big FROM his.c WHERE id = '1' ORDER BY _version" \
        1.5000,9007199254740993.000000000000000000 1.2345,9007199254740993.000000000000000000
    varve verify
}

@test "a widening reaches undone loads, contracts and views" {
    source_sql "ALTER TABLE a ADD n numeric(5,2) DEFAULT 1.5"
    night 0
    model tables: "  a: {persist: true}" views: "  total: {sql: SELECT sum(n) AS n FROM his.a_current, persist: true}" \
        contracts: "  - {version: 1, tables: {a: {columns: [id, n]}}}"
    varve apply
    [[ $ENGINE == duckdb ]] || engine_sql "CREATE VIEW public.mine AS SELECT id, n FROM his.a"
    source_sql "UPDATE a SET n = 9"
    night 0
    varve undo a
    source_sql "ALTER TABLE a ALTER n TYPE numeric(12,4); UPDATE a SET n = CASE id WHEN 1 THEN 1.5 ELSE 1.2345 END"
    night 0
    expect_loads a,0,1,0 b,0,0,0
    expect_query "SELECT n FROM exposed.total" 2.7345
    expect_query "SELECT min(n) FROM pub.a" 1.2345
    [[ $ENGINE == duckdb ]] || expect_query "SELECT min(n) FROM public.mine" 1.2345
    varve verify
}

@test "a view that joins two tables survives when both sides are widened" {
    night 0
    model views: "  joined: {sql: SELECT a.v FROM his.a_current a JOIN his.b_current b ON b.a_id = a.id, persist: true}"
    varve apply
    source_sql "ALTER TABLE b DROP CONSTRAINT b_a_id_fkey, ALTER a_id TYPE text; ALTER TABLE a ALTER id TYPE text;
                INSERT INTO a VALUES ('x', 'c'); INSERT INTO b VALUES (2, 'x')"
    night 0
    expect_query "SELECT v FROM exposed.joined ORDER BY v" a c
}

@test "a widening that would alter a snapshot is refused" {
    night 0
    varve snapshot create --date 2024-01-01
    source_sql "ALTER TABLE b DROP CONSTRAINT b_a_id_fkey, ALTER a_id TYPE text"
    night 3
    expect_stderr "would alter snapshot 1" 'columns: {a_id: {type: "integer"}}'
    model tables: '  b: {columns: {a_id: {type: "integer"}}}'
    night 0
    varve snapshot verify
}

@test "a widening that is not possible is refused, and a declared type is kept" {
    source_sql "ALTER TABLE b ADD n bigint DEFAULT 9007199254740993"
    night 0
    varve erase a 2 --yes
    source_sql "ALTER TABLE b DROP CONSTRAINT b_a_id_fkey, ALTER n TYPE float8;
                ALTER TABLE a ALTER id TYPE text"
    night 3
    expect_stderr "while keys are erased" 'columns: {id: {type: "integer"}}' "9007199254740993" "refused: a, b"
    model tables: '  a: {columns: {id: {type: "integer"}}}'
    night 0 a
    expect_loads a,0,0,0
    source_sql "INSERT INTO a VALUES ('x', 'x')"
    night 3 a
    expect_stderr '"x" is not an integer'
}

@test "a history of doubles warns that it rounds an exact number" {
    source_sql "ALTER TABLE a ADD n float8 DEFAULT 0.1"
    night 0
    source_sql "ALTER TABLE a ALTER n TYPE numeric"
    night 0
    expect_stderr "column n is exact in the source"
    model tables: '  a: {columns: {n: {type: "decimal(18,4)"}}}'
    varve apply
    night 0
    expect_loads a,0,0,0 b,0,0,0
    refute_stderr warning
}

@test "the model's key wins, and a history keeps its key when the source's changes" {
    model tables: "  b: {key: [a_id]}"
    night 0
    refute_stderr warning
    source_sql "ALTER TABLE a DROP CONSTRAINT a_pkey CASCADE, ADD code serial PRIMARY KEY; UPDATE b SET id = 5"
    night 0
    expect_loads a,0,2,0 b,0,1,0
    expect_stderr "public.a has the key (code), but its history keeps the key (id)"
    source_sql "INSERT INTO a VALUES (1, 'again')"
    night 3
    expect_stderr "keeps the key (id)" "duplicate key" "varve rebuild a"
    model tables: "  b: {key: [a_id]}" "  a: {retired: true}" "  anew: {aliases: [public.a]}"
    night 0
    expect_loads anew,3,0,0 b,0,0,0
}

@test "keys and references have the history's names for their columns, and the model's win" {
    source_sql "ALTER TABLE a RENAME id TO _version; CREATE TABLE c (id int PRIMARY KEY REFERENCES a, other int)"
    model tables: "  a: {columns: {code: {aliases: [_version]}}}" "  b: {columns: {parent: {aliases: [a_id]}}}" \
        "  c: {references: {a: [other]}}"
    night 0
    night 0
    refute_stderr warning
    try varve model
    expect_stdout "key: [code]" "a: [parent]" "a: [other]"
}
