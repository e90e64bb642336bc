#!/usr/bin/env bats

load ../helpers

# A type as the engine spells it.
DATE=$([[ $ENGINE == duckdb ]] && echo DATE || echo date)

setup() {
    common_setup
    write_lines a.csv id,v 1,a
    varve load t a.csv --key id --at 2024-01-01 >/dev/null
    write_lines varve.yml "tables: {t: {key: [id]}}"
}

# noticed STATEMENT...: runs them by hand, and has varve write.
noticed() {
    engine_sql "$@" && varve apply >/dev/null
}

# expect_changes NAME LINE...: its versions, each as version,kind,change.
expect_changes() {
    expect_query "SELECT version, kind, change FROM varve_meta.objects WHERE name = '$1' ORDER BY 1" "${@:2}"
}

@test "the first load records its objects, but not work tables or the catalogue" {
    try varve objects --format csv
    expect_status 0
    expect_stdout "schema,name,kind,version,change,recorded_at" "his,t,view,1,created,2" \
        "varve_store,t__versions,table,1,created"
    case $ENGINE in
    duckdb) expect_stdout "his,t_as_of,macro,1,created" ;;
    postgres) expect_stdout "his,t_as_of,function,1,created" ;;
    trino) refute_stdout _gate ;;
    esac
    expect_query "SELECT DISTINCT schema_name FROM varve_meta.objects ORDER BY 1" his varve_store
}

@test "writes that change no definition add no version" {
    write_lines varve.yml "tables: {t: {key: [id], styles: [yres, wherescape, vault, bragi, dbt]}}"
    noticed "CREATE SCHEMA own" "CREATE VIEW own.\"a AS b\" AS SELECT CAST(1 AS DECIMAL(5, 2)) AS c"
    if [[ $ENGINE == duckdb ]]; then
        noticed 'CREATE VIEW "a AS b" (c) AS SELECT CAST(1 AS NUMERIC(5, 2))' "CREATE VIEW d AS FROM (DESCRIBE SELECT 1)"
    fi
    local before
    before=$(varve objects --format csv)
    varve load t a.csv --at 2024-01-02
    varve undo t
    try_unwritten varve apply
    expect_status 0
    expect_equal "$(varve objects --format csv)" "$before"
}

@test "a new column is a new version, and the diff is that column" {
    write_lines b.csv id,v,colour 1,a,red
    varve load t b.csv --at 2024-01-02
    expect_changes t_current 1,view,created 2,view,changed
    try varve objects T_Current --format json
    expect_stdout "CREATE VIEW his.t_current"
    try varve objects --diff 1 2 his.t_current
    expect_status 0
    expect_stdout "+   " colour
    expect_equal "$(grep '^[+-]' <<<"$output" | grep -Ev '^\+.*(colour|_spare_text_1)')" ""
    try varve objects t_current --diff 2 2
    expect_rows "no difference"
}

@test "objects made, changed and dropped by hand are noticed at the next load" {
    engine_sql "CREATE TABLE his.region (code DATE)"
    [[ $ENGINE == trino ]] || engine_sql "CREATE INDEX by_code ON his.region (code)"
    varve load t a.csv --at 2024-01-02
    [[ $ENGINE == trino ]] || engine_sql "DROP INDEX his.by_code"
    engine_sql "ALTER TABLE his.region ADD COLUMN opened DATE"
    varve load t a.csv --at 2024-01-03
    [[ $ENGINE == trino ]] || expect_changes by_code 1,index,created 2,index,dropped
    try varve objects region --diff 1 2
    expect_rows "  CREATE TABLE his.region(" "      code $DATE," "+     opened $DATE" "  )"
    try varve objects region --diff 2 1 --format csv
    expect_rows change,old_line,new_line,text "kept,1,1,CREATE TABLE his.region(" \
        "kept,2,2,    code $DATE" "removed,3,,    opened $DATE" "kept,4,3,)"
}

@test "each load of a series records what it changed" {
    write_lines t-2024-01-02.csv id,v 1,b
    write_lines t-2024-01-03.csv id,v,w 1,b,c
    write_lines t-2024-01-04.csv id,v,w 1,c,c
    write_lines t-2024-01-05.csv id,v,w,x 1,c,c,d
    varve load t t-*.csv --at name
    expect_changes t_current 1,view,created 2,view,changed 3,view,changed
}

@test "a repeated load, a refused one and a dry run record nothing" {
    engine_sql "CREATE VIEW his.mine AS SELECT 1 AS n"
    try_unwritten varve load t a.csv --at 2024-01-01
    expect_status 0
    try_unwritten varve load t a.csv --at 2024-01-02 --dry-run
    expect_status 0
    try_refused varve load t a.csv --at 2024-01-02 --expect-rows 9
    expect_changes mine
}

@test "a name keeps counting through a drop and a change of kind" {
    noticed "CREATE VIEW his.mine AS SELECT 1 AS n"
    noticed "DROP VIEW his.mine" "CREATE TABLE his.mine (n INTEGER)"
    noticed "DROP TABLE his.mine"
    noticed "CREATE TABLE his.mine (n INTEGER)"
    expect_changes mine 1,view,created 2,view,dropped 3,table,created 4,table,dropped 5,table,created
}

@test "a macro and its overloads are one object, which a plain load leaves for later" {
    only_on duckdb "only DuckDB has macros"
    noticed "CREATE MACRO plus(a) AS a + 1, (a, b) AS a + b; CREATE MACRO one() AS 1"
    engine_sql "CREATE OR REPLACE MACRO plus(a) AS a + 2; DROP MACRO one"
    varve load t a.csv --at 2024-01-02
    expect_changes plus 1,macro,created
    varve apply
    expect_changes plus 1,macro,created 2,macro,changed
    expect_changes one 1,macro,created 2,macro,dropped
    try varve objects plus --diff 1 2
    expect_stdout "+ CREATE MACRO main.plus(a) AS (a + 2)" "(a, b) AS (a + b)"
}

@test "functions and procedures are noticed at a load, each with its overloads" {
    only_on postgres "only PostgreSQL has functions and procedures"
    noticed "CREATE FUNCTION his.plus(a int) RETURNS int RETURN a + 1" \
        "CREATE FUNCTION his.plus(a int, b int) RETURNS int RETURN a + b" \
        "CREATE PROCEDURE his.rest() LANGUAGE sql AS 'SELECT 1'"
    engine_sql "CREATE OR REPLACE FUNCTION his.plus(a int) RETURNS int RETURN a + 2" "DROP PROCEDURE his.rest"
    varve load t a.csv --at 2024-01-02
    expect_changes plus 1,function,created 2,function,changed
    expect_changes rest 1,procedure,created 2,procedure,dropped
    try varve objects plus --diff 1 2
    expect_stdout "(a + 1)" "(a + 2)" "(a + b)"
}

@test "a definition is broken at columns and clauses, never inside quotes or calls" {
    only_on duckdb "each engine words a view in its own way"
    noticed "CREATE VIEW mine AS SELECT concat(a, 'x, FROM  (y;') AS \"b, c\", a
             FROM (SELECT 'it''s' AS a) AS s WHERE a IS DISTINCT FROM 'z' ORDER BY a"
    try varve objects mine --diff 0 1
    expect_rows "+ CREATE VIEW mine AS" "+ SELECT" "+   concat(a, 'x, FROM  (y;') AS \"b, c\"," "+   a" \
        "+ FROM (" "+   SELECT" "+     'it''s' AS a" "+ ) AS s" "+ WHERE (a IS DISTINCT FROM 'z')" "+ ORDER BY a"
}

@test "lines far from any change are folded" {
    noticed "CREATE TABLE his.wide ($(printf 'c%s DATE, ' {1..19}) c20 DATE)"
    noticed "ALTER TABLE his.wide RENAME COLUMN c10 TO ten"
    try varve objects wide --diff 1 2
    expect_rows ... "      c"{7..9}" $DATE," "-     c10 $DATE," "+     ten $DATE," "      c"{11..13}" $DATE," ...
}

@test "a name that is unknown or not unique is refused with the names that fit" {
    noticed "CREATE SCHEMA own" "CREATE TABLE own.t (n INTEGER)"
    try varve objects t
    expect_status 2
    expect_stderr "his.t, own.t"
    try varve objects t_curent
    expect_status 2
    expect_stderr "did you mean t_current?"
    try varve objects own.t
    expect_stdout table created
}

@test "--diff needs a name and two versions that exist" {
    try varve objects t --diff 1
    expect_status 2
    expect_stderr "two version numbers"
    try varve objects --diff 1 2
    expect_status 2
    expect_stderr "name of an object"
    try varve objects t --diff 1 7
    expect_status 2
    expect_stderr "no version 7" "latest is 1"
}

@test "a name with a dot is told apart by quotes" {
    only_on duckdb postgres "Trino takes no dot in a name"
    write_lines dots.csv id 1
    varve load dots dots.csv --key id
    engine_sql 'CREATE SCHEMA "a.b"' 'CREATE SCHEMA a' 'CREATE TABLE "a.b".c (first INTEGER)' 'CREATE TABLE a."b.c" (second INTEGER)'
    varve apply
    try varve objects '"a.b".c' --diff 0 1
    expect_stdout first
    try varve objects 'a."b.c"' --diff 0 1
    expect_stdout second
    try varve objects a.b.c
    expect_status 2
    expect_stderr "'\"a\".\"b.c\"', '\"a.b\".\"c\"'"
}
