#!/usr/bin/env bats
# What SQL users read.

load ../../helpers

@test "the views and table functions survive renaming the file" {
    only_on duckdb "a server has no file"
    write_lines a.csv id,t 1,A
    write_lines b.csv id,t 1,B
    varve load c a.csv --key id --at 2024-01-01
    varve load c b.csv --at 2024-01-03
    mv warehouse.duckdb moved.duckdb
    try varve query --db moved.duckdb --format csv "SELECT
        (SELECT t FROM his.c_current) AS a, (SELECT t FROM his.c_as_of('2024-01-02')) AS b,
        (SELECT _changed FROM his.c_changes('2024-01-02', '2024-01-03')) AS c,
        (SELECT _key_json ->> 'id' FROM his.c_keys) AS d, (SELECT count(*) FROM his.c_errors) AS e"
    expect_rows a,b,c,d,e B,A,t,1,0
}

@test "the table functions give the rows at a time and the net difference" {
    only_on duckdb postgres "Trino has no table functions"
    write_lines a.csv id,t 1,A 2,A
    write_lines b.csv id,t 1,B 3,B
    varve load c a.csv --key id --at 2024-01-01
    varve load c b.csv --at 2024-01-03
    expect_query "SELECT * FROM his.c_as_of(DATE '2024-01-02') ORDER BY id" 1,A 2,A
    expect_query "SELECT * FROM his.c_changes('2024-01-02', '2024-01-03')" \
        changed,t,1,B removed,,2,A added,,3,B
}

@test "_key_json, dbt_scd_id and a failed check's record are the same text on every engine" {
    write_lines varve.yml "tables:" "  t:" "    key: [s, n, x, m, w, d, at, f]" "    styles: [dbt]" \
        "    checks: {never: n < 0}" "    columns: {n: {type: integer}, x: {type: double}, f: {type: boolean}," \
        "      m: {type: 'decimal(5,2)'}, w: {type: 'decimal(20,2)'}, d: {type: date}, at: {type: timestamp}}"
    write_lines a.csv s,n,x,m,w,d,at,f \
        $'"é😀/""\\u001f\x1f\t",1,1,1.5,1.5,0001-01-01,2024-01-01 00:00:00.12,true' \
        "a,2,1e20,20,20,2024-01-10,2024-01-01 10:00:00,false" "b,3,-1.5e-6,-0.05,-0.05,,," \
        c,4,1.5e22,,,,, d,5,1e-7,,,,, e,6,0.1,0,0,,, f,7,1e15,,,,,
    varve load t a.csv --at 2024-01-01
    local answers
    answers=$(varve query --format csv "SELECT k._key_json, d.dbt_scd_id, e._record
        FROM his.t AS t JOIN his.t_keys AS k ON k._key_id = t._key_id
        JOIN his.t_dbt AS d ON d.n = t.n JOIN his.t_errors AS e ON e._line = t._line ORDER BY t.n")
    expect_equal "$answers" "$(cat "$BATS_TEST_DIRNAME/views_keys.csv")"
}
