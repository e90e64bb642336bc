#!/usr/bin/env bats

load ../helpers

setup() {
    common_setup
    write_lines a.csv id,v 1,a
    varve load t a.csv --key id --at 2024-01-01 >/dev/null
    write_lines varve.yml "tables: {t: {key: [id]}}"
}

by_hand() {
    local library
    library=$(ldd "$(command -v varve)" | awk '/libduckdb/ {print $3}')
    python3 "$PROJECT_ROOT/bench/duck.py" "$library" warehouse.duckdb "$1" >/dev/null
}

# noticed SQL: runs it by hand, and has varve write.
noticed() {
    by_hand "$1" && varve apply >/dev/null
}

# expect_changes NAME LINE...: its versions, each as version,kind,change.
expect_changes() {
    expect_query "SELECT version, kind, change FROM varve_meta.objects WHERE name = '$1' ORDER BY 1" "${@:2}"
}

@test "the first load records its objects, but not work tables or the catalogue" {
    try varve objects --format csv
    expect_status 0
    expect_stdout "schema,name,kind,version,change,recorded_at" "his,t,view,1,created,2" \
        "his,t_as_of,macro,1,created"
    expect_query "SELECT DISTINCT schema_name FROM varve_meta.objects ORDER BY 1" his varve_store
}

@test "writes that change no definition add no version" {
    write_lines varve.yml "tables: {t: {key: [id], styles: [yres, wherescape, vault, bragi, dbt]}}"
    noticed "CREATE VIEW \"a AS b\" (c) AS SELECT CAST(1 AS NUMERIC(5, 2)); CREATE VIEW d AS FROM (DESCRIBE SELECT 1)"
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
    expect_stdout "+   v.colour AS colour"
    expect_equal "$(grep '^[+-]' <<<"$output" | grep -v '^+.*colour')" ""
    try varve objects t_current --diff 2 2
    expect_rows "no difference"
}

@test "objects made, changed and dropped by hand are noticed at the next load" {
    by_hand "CREATE TABLE region (code VARCHAR); CREATE INDEX by_code ON region (code)"
    varve load t a.csv --at 2024-01-02
    by_hand "DROP INDEX by_code; ALTER TABLE region ADD COLUMN manager VARCHAR"
    varve load t a.csv --at 2024-01-03
    expect_changes by_code 1,index,created 2,index,dropped
    try varve objects region --diff 1 2
    expect_rows "  CREATE TABLE region(" "      code VARCHAR," "+     manager VARCHAR" "  )"
    try varve objects region --diff 2 1 --format csv
    expect_rows change,old_line,new_line,text "kept,1,1,CREATE TABLE region(" \
        "kept,2,2,    code VARCHAR" "removed,3,,    manager VARCHAR" "kept,4,3,)"
}

@test "a repeated load, a refused one and a dry run record nothing" {
    by_hand "CREATE VIEW mine AS SELECT 1 AS n"
    try_unwritten varve load t a.csv --at 2024-01-01
    expect_status 0
    try_unwritten varve load t a.csv --at 2024-01-02 --dry-run
    expect_status 0
    try_refused varve load t a.csv --at 2024-01-02 --expect-rows 9
    expect_changes mine
}

@test "a name keeps counting through a drop and a change of kind" {
    noticed "CREATE VIEW mine AS SELECT 1 AS n"
    noticed "DROP VIEW mine; CREATE TABLE mine (n INTEGER)"
    noticed "DROP TABLE mine"
    noticed "CREATE TABLE mine (n INTEGER)"
    expect_changes mine 1,view,created 2,view,dropped 3,table,created 4,table,dropped 5,table,created
}

@test "a macro and its overloads are one object, which a plain load leaves for later" {
    noticed "CREATE MACRO plus(a) AS a + 1, (a, b) AS a + b; CREATE MACRO one() AS 1"
    by_hand "CREATE OR REPLACE MACRO plus(a) AS a + 2; DROP MACRO one"
    varve load t a.csv --at 2024-01-02
    expect_changes plus 1,macro,created
    varve apply
    expect_changes plus 1,macro,created 2,macro,changed
    expect_changes one 1,macro,created 2,macro,dropped
    try varve objects plus --diff 1 2
    expect_stdout "+ CREATE MACRO main.plus(a) AS (a + 2)" "(a, b) AS (a + b)"
}

@test "a definition is broken at columns and clauses, never inside quotes or calls" {
    noticed "CREATE VIEW mine AS SELECT concat(a, 'x, FROM  (y;') AS \"b, c\", a
             FROM (SELECT 'it''s' AS a) AS s WHERE a IS DISTINCT FROM 'z' ORDER BY a"
    try varve objects mine --diff 0 1
    expect_rows "+ CREATE VIEW mine AS" "+ SELECT" "+   concat(a, 'x, FROM  (y;') AS \"b, c\"," "+   a" \
        "+ FROM (" "+   SELECT" "+     'it''s' AS a" "+ ) AS s" "+ WHERE (a IS DISTINCT FROM 'z')" "+ ORDER BY a"
}

@test "lines far from any change are folded" {
    noticed "CREATE TABLE wide ($(printf 'c%s DATE, ' {1..20}))"
    noticed "ALTER TABLE wide RENAME c10 TO ten"
    try varve objects wide --diff 1 2
    expect_rows ... "      c"{7..9}" DATE," "-     c10 DATE," "+     ten DATE," "      c"{11..13}" DATE," ...
}

@test "a name that is unknown or not unique is refused with the names that fit" {
    noticed "CREATE TABLE t (n INTEGER)"
    try varve objects t
    expect_status 2
    expect_stderr "his.t, main.t"
    try varve objects t_curent
    expect_status 2
    expect_stderr "did you mean t_current?"
    try varve objects main.t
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
