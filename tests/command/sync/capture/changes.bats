#!/usr/bin/env bats
# What `capture: log` makes of each kind of change, and of tables that the log cannot tell of.

load log

@test "each transaction is one state of all tables, and an idle sync loads nothing" {
    source_sql "CREATE TABLE u (id int PRIMARY KEY, yes boolean, at timestamptz, bytes bytea, n numeric(5,2))"
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1" "BEGIN" "UPDATE t SET v = 'lost' WHERE id = 1" \
        "UPDATE t SET id = 3, v = 'd' WHERE id = 1" "INSERT INTO u VALUES (1, TRUE, '2024-01-01 12:00+02', 'a', 1.5)" \
        "COMMIT" "BEGIN" "DELETE FROM t" "ROLLBACK" "DELETE FROM t WHERE id = 2" "TRUNCATE t" "INSERT INTO t VALUES (1, '')"
    sync 0
    expect_story t id,v 1,a,false 1,c,false '1,"",true' 2,b,false 3,d,false
    expect_query "SELECT v, yes, u.at, n FROM his.t t JOIN his.u u ON u._valid_from = t._valid_from" \
        "d,true,2024-01-01 10:00:00,1.50"
    sync 0
    expect_rows
    sync 0 --mode full
    expect_query "SELECT (SELECT count(*) FROM his.t), count(*) FROM his.u" 5,1
    varve verify
}

@test "many rounds keep row ids apart, and their sizes are no cause for a warning" {
    sync 0
    for round in 1 2 3 4 5 6 7 8; do
        commits "UPDATE t SET v = $round WHERE id = 1" "INSERT INTO t SELECT $round * 100 + i FROM generate_series(1, 80) i"
        sync 0
    done
    commits "DELETE FROM t WHERE id = 2"
    sync 0
    refute_stderr warning
    expect_query "SELECT count(DISTINCT _row_id), max(_version) FROM his.t" 650,9
    varve verify
}

@test "a long value that an update leaves out is kept, also under another key" {
    source_sql "ALTER TABLE t ADD long text, ALTER long SET STORAGE EXTERNAL; UPDATE t SET long = repeat(v, 9000)"
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1" "UPDATE t SET id = 3 WHERE id = 1" "UPDATE t SET id = 4 WHERE id = 2"
    sync 0
    commits "UPDATE t SET id = 2 WHERE id = 3"
    sync 0
    expect_query "SELECT id, v, length(long), substr(long, 1, 1) FROM his.t_current ORDER BY id" 2,c,9000,a 4,b,9000,b
}

@test "what sends no rows is told, and a snapshot follows the changes before it" {
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1" "ALTER TABLE t ALTER v TYPE text USING upper(v)" \
        "CREATE TABLE u AS SELECT 1 AS id" "ALTER TABLE u ADD PRIMARY KEY (id)"
    sync 0
    expect_stderr "snapshot of public.t, since it was altered" "snapshot of public.u, since it is new"
    commits "ALTER TABLE t ADD w int DEFAULT 7" "INSERT INTO u VALUES (2)" "DELETE FROM u WHERE id = 2"
    sync 0
    expect_story t id,v,w 1,a,,false 1,c,,false 1,C,,false 1,C,7,true 2,b,,false 2,B,,false 2,B,7,true
    expect_story u id 1,true 2,false
}

@test "a refusal holds every table back, and loses no change" {
    source_sql "CREATE TABLE u (id int PRIMARY KEY)"
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1" "ALTER TABLE t RENAME v TO w" "UPDATE t SET w = 'd' WHERE id = 1" \
        "INSERT INTO u VALUES (1)"
    sync 3 --keep-going
    expect_stderr aliases
    expect_story u id
    captured "tables: {t: {columns: {w: {aliases: [v]}}}}"
    sync 0
    expect_story t id,w 1,a,false 1,c,false 1,d,true 2,b,true
    expect_story u id 1,true
}

@test "a partitioned table is one, and a detached partition is noticed" {
    source_sql "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id); INSERT INTO t VALUES (3, 'c');
        CREATE TABLE x.low PARTITION OF p FOR VALUES FROM (0) TO (10); CREATE TABLE x.high PARTITION OF p DEFAULT"
    captured "    tables: [public.*]"
    sync 0
    commits "INSERT INTO p VALUES (1), (2), (3)" "UPDATE p SET id = 11 WHERE id = 1" "ALTER TABLE p DETACH PARTITION x.high"
    sync 0
    expect_story p id 1,false 2,true 3,true 11,false
}

@test "a table that the log cannot tell of is read whole, and can still be written" {
    source_sql "CREATE TABLE keyless (id int); INSERT INTO keyless VALUES (1), (2); CREATE VIEW shown AS TABLE t;
        CREATE TABLE made (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (2 * id) STORED)"
    sync 0
    expect_stderr "public.keyless is read whole" "it is a view" "generated column twice"
    commits "UPDATE keyless SET id = 3 WHERE id = 1" "INSERT INTO made VALUES (4)"
    sync 0
    refute_stderr "read whole"
    expect_story keyless id 1,false 2,true 3,true
    expect_story made id,twice 4,8,true
    try varve status
    expect_stdout "read whole, since it is a view"
}

@test "its loads cannot be undone or contradicted, but keys can be erased" {
    source_sql "UPDATE t SET v = 'Quixote' WHERE id = 2"
    sync 0
    commits "UPDATE t SET v = 'c' WHERE id = 1"
    sync 0
    try_refused varve undo t
    expect_stderr "from the source's log"
    write_lines t.csv id,v 1,old
    try_refused varve load t t.csv --mode delta --at "$(varve query "SELECT min(_valid_from) FROM his.t" --format csv | tail -1)"
    varve load t t.csv --at 2024-01-01
    varve erase t 2 --yes
    commits "UPDATE t SET v = 'Quixote again' WHERE id = 2" "UPDATE t SET v = 'd' WHERE id = 1"
    sync 0
    expect_story t id,v 1,old,false 1,a,false 1,c,false 1,d,true
    refute_stored Quixote
    varve verify
}

@test "a change that the history cannot hold is a bad row" {
    captured "tables: {t: {columns: {v: {required: true}}}}"
    sync 0
    commits "UPDATE t SET v = NULL WHERE id = 1" "UPDATE t SET v = 'c' WHERE id = 1"
    sync 3
    expect_stderr required
    sync 0 --bad-rows reject
    expect_story t id,v 1,a,false 1,c,true 2,b,true
    expect_query "SELECT count(*) FROM his.t_errors" 1
}
