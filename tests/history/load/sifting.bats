#!/usr/bin/env bats
# A full delivery's unchanged rows are sifted out early. That must hide nothing about the others.

load ../../helpers

setup() {
    common_setup
    write_lines 1.csv p,id,v x,1,a x,2,b y,3,c
    varve load t 1.csv --key p,id --at 2024-01-01 >/dev/null
}

@test "an unchanged row that comes twice counts as a duplicate" {
    write_lines 2.csv p,id,v x,1,a x,1,a y,3,c
    varve load t 2.csv --at 2024-01-02 >/dev/null
    try varve query "SELECT duplicates, removed FROM varve_meta.loads WHERE load_id = 2" --format csv
    expect_rows duplicates,removed 1,1
}

@test "a changed row beside an unchanged one with its key is refused" {
    write_lines 2.csv p,id,v x,1,a x,1,z x,2,b y,3,c
    try_refused varve load t 2.csv --at 2024-01-02
    expect_stderr "duplicate key" "line 2, line 3"
}

@test "an unchanged row whose key has a NULL part stays one version" {
    write_lines 2.csv p,id,v x,1,a x,2,b y,3,c ,4,d
    varve load t 2.csv --at 2024-01-02 >/dev/null
    varve load t 2.csv --at 2024-01-03 >/dev/null
    expect_versions 1,a,1, 2,b,1, 3,c,1, 4,d,2,
}

@test "a large delivery that is nearly all changes keeps its duplicates and rejects out" {
    only_on duckdb "only the embedded engine reads its input again to insert it"
    empty_warehouse
    { echo id,v && seq -f "%.0f,a" 110000; } >one.csv
    { echo id,v && seq -f "%.0f,a" 9 && seq -f "%.0f,b" 10 109999 && printf '%s\n' 10,c 11,b,extra; } >two.csv
    varve load t one.csv --key id --at 2024-01-01
    varve load t two.csv --at 2024-01-02 --duplicates last --bad-rows reject
    expect_query "SELECT v, count(*) FROM his.t_current GROUP BY v ORDER BY v" a,10 b,109988 c,1
    varve verify
}
