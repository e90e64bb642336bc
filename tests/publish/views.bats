#!/usr/bin/env bats
# What SQL users read.

load ../helpers

@test "the views and table functions survive renaming the file" {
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
