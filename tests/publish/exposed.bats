#!/usr/bin/env bats
# The user's own views, and persisted T_current.

load ../helpers

# model TABLE_SETTINGS VIEW...
model() {
    write_lines varve.yml "tables:" "  t: {key: [id], $1}" "  u: {key: [id]}" "views:"
    shift
    local view
    for view in "$@"; do
        echo "  $view" >>varve.yml
    done
}

# deliver TABLE DAY LINE...
deliver() {
    write_lines in.csv "${@:3}"
    varve load "$1" in.csv --at "2024-01-0$2" >/dev/null
}

expect_kind() {
    expect_query "SELECT table_type FROM information_schema.tables WHERE table_name = '$1'" "${@:2}"
}

@test "persisted views follow loads and undos through plain ones, in any order" {
    model "" "a: {sql: 'SELECT n * 10 AS n FROM exposed.b;', persist: true}" \
        "b: {sql: 'SELECT * FROM \"exposed\".\"c\" -- plain'}" \
        "c: {sql: 'SELECT count(*) AS n FROM his.t_current', persist: true}"
    deliver t 1 id,v 1,a
    expect_query "SELECT * FROM exposed.a" 10
    deliver t 2 id,v 1,a 2,b
    expect_query "SELECT * FROM exposed.a" 20
    varve undo t
    expect_query "SELECT * FROM exposed.a" 10
    expect_kind a "BASE TABLE"
    expect_kind b VIEW
}

@test "a load of another table refreshes nothing" {
    model "" "a: {sql: 'SELECT random() AS x FROM his.t', persist: true}"
    deliver t 1 id,v 1,a
    deliver u 1 id 1
    before=$(varve query "SELECT * FROM exposed.a")
    deliver u 2 id 1 2
    expect_equal "$(varve query "SELECT * FROM exposed.a")" "$before"
}

@test "a view over the log is refreshed by every load" {
    model "" "a: {sql: 'SELECT count(*) AS n FROM varve_meta.loads', persist: true}"
    deliver t 1 id,v 1,a
    deliver t 2 id,v 1,b
    expect_query "SELECT * FROM exposed.a" 2
}

@test "SELECT * gains an added column" {
    model "" "a: {sql: SELECT * FROM his.t_current}" "b: {sql: SELECT * FROM exposed.a, persist: true}"
    deliver t 1 id,v 1,a
    deliver t 2 id,v,w 1,a,x
    expect_query "SELECT * FROM exposed.b" 1,a,x
}

@test "a view waits for the first load of its table" {
    model "" "a: {sql: SELECT w FROM his.u_current}" "b: {sql: SELECT * FROM exposed.a, persist: true}"
    try varve apply
    expect_status 0
    expect_stderr "view b waits for the first load of u"
    deliver t 1 id,v 1,a
    expect_kind b
    deliver u 1 id,w 1,x
    expect_query "SELECT * FROM exposed.b" x
}

@test "a view over a contract follows the tables behind it" {
    model "" "a: {sql: SELECT v FROM pub.p, persist: true}"
    echo "contracts: [{version: 1, tables: {p: {from: t, columns: [id, v]}}}]" >>varve.yml
    deliver u 1 id 1
    deliver t 1 id,v 1,a
    deliver t 2 id,v 1,b
    expect_query "SELECT * FROM exposed.a" b
}

@test "a changed view needs apply, and does not hold up an undo" {
    model "" "a: {sql: SELECT v FROM his.t_current}"
    deliver t 1 id,v 1,a
    deliver t 2 id,v 1,b
    model "" "a: {sql: SELECT upper(v) AS v FROM his.t_current, persist: true}"
    try_unwritten varve load t in.csv --at 2024-01-03
    expect_status 2
    expect_stderr "view a" "varve apply"
    try_unwritten varve apply --dry-run
    expect_stdout exposed.a "new sql, persist: false -> true"
    varve undo t
    varve apply
    expect_query "SELECT * FROM exposed.a" A
    expect_kind a "BASE TABLE"
}

@test "the printed model applies without a change" {
    model "persist: true" "a: {sql: \"SELECT v\\nFROM his.t\", persist: true}"
    deliver t 1 id,v 1,a
    varve model >printed.yml
    grep -q "FROM his.t" printed.yml
    try varve apply --model printed.yml --format csv
    expect_rows table,column,change
}

@test "a view that is left out stays, and null removes one that nothing reads" {
    model "" "a: {sql: SELECT 1 AS n, persist: true}" "b: {sql: SELECT * FROM exposed.a}"
    varve apply
    model "" "a: null"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "read by exposed.b"
    model "" "b:"
    try_unwritten varve apply
    expect_stderr "line 5" "has no \`sql\`"
    model "" "a: null" "b: null"
    varve apply
    expect_kind a
    expect_kind b
    deliver t 1 id 1
}

@test "a cycle is refused by name" {
    model "" "a: {sql: SELECT * FROM exposed.b}" "b: {sql: SELECT * FROM exposed.c}" "c: {sql: SELECT * FROM exposed.b}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "cycle: b -> c -> b"
}

@test "anything but one sound SELECT is refused" {
    write_lines in.csv id,v 1,a
    for sql in "SELECT nope FROM his.t" "SELECT * FROM his.typo" "SELEC 1 FROM his.u" "SELECT 1; SELECT 2" \
        "DELETE FROM varve_meta.loads" "SELECT 1) AS x, (SELECT 2"; do
        model "" "a: {sql: '$sql'}"
        try_unwritten varve load t in.csv
        expect_status 2
        expect_stderr "view a:" "hint:"
    done
}

@test "a refresh that fails takes the load with it" {
    model "" "a: {sql: SELECT CAST(v AS INTEGER) AS n FROM his.t_current, persist: true}"
    deliver t 1 id,v 1,5
    write_lines in.csv id,v 1,five
    try_unwritten varve load t in.csv --at 2024-01-02
    expect_status 1
    expect_stderr "view a:" five "hint:"
}

@test "an object that is not the view's is never replaced" {
    model ""
    deliver t 1 id 1
    engine_sql "CREATE SCHEMA exposed" "CREATE VIEW exposed.a AS SELECT 2 AS n"
    model "" "a: {sql: SELECT 1 AS n}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "exposed.a exists"
}

@test "a persisted T_current follows loads, undos and added columns" {
    model "persist: true"
    deliver t 1 id,v 1,a 2, 3,c
    deliver t 2 id,v 1,b 2, 4,d
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,b 2, 4,d
    varve undo t
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,a 2, 3,c
    deliver t 2 id,v 1,a 2, 4,e
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,a 2, 4,e
    deliver t 3 id,v,w 1,a,x
    expect_query "SELECT * FROM his.t_current" 1,a,x
}

@test "a persisted T_current has a unique index on the key" {
    only_on duckdb postgres "Trino has no indexes"
    model "persist: true"
    deliver t 1 id,v 1,a
    deliver t 2 id,v,w 1,a,x
    engine_sql "INSERT INTO his.t_current (id) VALUES ('2')"
    run ! engine_sql "INSERT INTO his.t_current (id) VALUES ('1')"
}

@test "a persisted T_current is rewritten several times in a dry run" {
    model "persist: true" "a: {sql: SELECT * FROM his.t_current, persist: true}"
    deliver t 1 id,v 1,a
    write_lines 2024-01-02.csv id,v 2,b
    write_lines 2024-01-03.csv id,v 1,a
    write_lines 2024-01-04.csv id,v,w 1,c,x 3,c,x
    write_lines 2024-01-05.csv id,v,w 1,d,x
    write_lines 2024-01-06.csv id,v,w 1,d,x 3,e,x
    try_unwritten varve load t 2024-*.csv --at name --dry-run
    expect_status 0
    varve load t 2024-*.csv --at name
    expect_query "SELECT * FROM exposed.a ORDER BY id" 1,d,x 3,e,x
}

@test "apply switches persist on and off, and moves the table" {
    model ""
    deliver t 1 id,v 1,a
    model "persist: true"
    varve apply
    expect_kind t_current "BASE TABLE"
    model "persist: true, schema: other"
    varve apply
    expect_query "SELECT * FROM other.t_current" 1,a
    model "schema: other"
    varve apply
    expect_kind t_current VIEW
}

@test "an import fills what is persisted" {
    model "persist: true" "a: {sql: SELECT v FROM his.t_current, persist: true}"
    varve apply
    write_lines in.csv id,v,dbt_valid_from,dbt_valid_to 1,a,2024-01-01,2024-01-02 1,b,2024-01-02,
    varve import t in.csv --style dbt
    expect_query "SELECT * FROM exposed.a" b
}

@test "a persisted T_current takes NULL key parts, and a key of all columns" {
    write_lines varve.yml "tables: {t: {key: [a, b], persist: true}, u: {persist: true}}"
    for table in t u; do
        deliver $table 1 a,b,v 1,,x 2,2,x
        deliver $table 2 a,b,v 1,,y 2,2,x
        expect_query "SELECT * FROM his.${table}_current ORDER BY a" 1,,y 2,2,x
    done
}

@test "a view behind hand-made objects is refreshed first, and cannot be removed" {
    model "" "z: {sql: SELECT v FROM his.t_current, persist: true}"
    deliver t 1 id,v 1,a
    engine_sql "CREATE SCHEMA own" "CREATE VIEW own.mine AS SELECT * FROM exposed.z"
    local top="own.top()"
    case $ENGINE in
    duckdb) engine_sql "CREATE MACRO own.top() AS (SELECT max(v) FROM own.mine)" ;;
    postgres) engine_sql "CREATE FUNCTION own.top() RETURNS text RETURN (SELECT max(v) FROM own.mine)" ;;
    trino) top="(SELECT max(v) FROM own.mine)" ;;
    esac
    model "" "a: {sql: SELECT $top AS v, persist: true}"
    deliver t 2 id,v 1,b
    deliver t 3 id,v 1,c
    expect_query "SELECT * FROM exposed.a" c
    model "" "z: null"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "read by own.mine"
}

@test "a persisted T_current updates a renamed column under both names" {
    write_lines varve.yml "tables: {t: {key: [id], persist: true}}" "contracts:" \
        "  - {version: 1, tables: {t: {columns: [id, v]}}}" \
        "  - {version: 2, tables: {t: {columns: [id, w], renamed: {w: v}}}}"
    deliver t 1 id,v 1,a
    deliver t 2 id,w 1,b
    expect_query "SELECT v, w FROM his.t_current" b,b
}
