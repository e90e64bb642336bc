#!/usr/bin/env bats
# Withdrawing and replacing loads.

load ../../helpers

setup() {
    common_setup
    write_lines t-2024-01-01.csv id,v 1,A
    write_lines t-2024-01-02.csv id,v 1,B
    write_lines t-2024-01-03.csv id,v 1,A
}

load_series() {
    varve load t t-*.csv --key id --at name
}

@test "an undo merges the neighbours, is logged, and leaves the past readable" {
    load_series
    varve undo t 2
    expect_versions 1,A,1,
    expect_equal "$(varve log --format csv | cut -d, -f1,3,19 | xargs)" \
        "load,mode,undone_by 1,full, 2,full,4 3,full, 4,undo,"
    try varve show t --at 2024-01-02 --known-at 3 --format csv
    expect_rows id,v 1,B
    varve verify
}

@test "without a number it takes the latest standing load, until there is none" {
    load_series
    varve undo t
    varve undo t
    expect_versions 1,A,1,
    varve undo t
    try_unwritten varve undo t
    expect_status 2
    expect_stderr "no load"
}

@test "a dry run of an undo writes nothing" {
    load_series
    try_unwritten varve undo t 2 --dry-run --format csv
    expect_status 0
    expect_stdout 4,t,undo,
    expect_stderr "dry run"
}

@test "a load that is unknown, undone or itself an undo cannot be undone" {
    load_series
    varve undo t 2
    for number in 9 2 4; do
        try_unwritten varve undo t "$number"
        expect_status 2
        expect_stderr "load $number" hint:
    done
}

@test "a series never brings an undone file back, but its time spelt out does" {
    load_series
    varve undo t 2
    try_unwritten load_series
    expect_status 0
    varve load t t-2024-01-02.csv --at 2024-01-02
    expect_versions 1,A,1,2 1,B,2,3 1,A,3,
}

@test "a column that only an undone load brought is not demanded" {
    write_lines wide.csv id,v,w 1,A,x
    varve load t t-2024-01-01.csv --key id --at name
    varve load t wide.csv --at 2024-01-02
    varve undo t
    varve load t t-2024-01-03.csv --at name
    expect_versions 1,A,1,
}

@test "--replaces undoes and loads at the same time, or does neither" {
    write_lines twice.csv id,v 1,C 1,D
    write_lines fix.csv id,v 1,C
    load_series
    try_refused varve load t twice.csv --replaces 2
    varve load t fix.csv --replaces 2
    expect_versions 1,A,1,2 1,C,2,3 1,A,3,
    expect_equal "$(varve log --format csv | cut -d, -f1,3 | tail -n 2 | xargs)" "4,undo 5,full"
}

@test "a load before a reload can be undone only after it" {
    varve load t t-2024-01-0[12].csv --key id --at name
    varve load t t-2024-01-03.csv --at name --mode reload
    try_refused varve undo t 2
    expect_stderr reload "undo loads 3, 2"
    varve undo t 3
    varve undo t 2
    expect_versions 1,A,1,
}

@test "with row times only the latest load can be undone" {
    write_lines varve.yml "tables: {t: {key: id, mode: delta, time_column: at}}"
    write_lines first.csv id,v,at 1,A,2024-01-01
    write_lines second.csv id,v,at 1,B,2024-01-02
    varve load t first.csv
    varve load t second.csv
    try_refused varve undo t 1
    expect_stderr time_column "undo loads 2, 1"
    varve undo t 2
    expect_versions 1,A,1,
}

@test "neither an overwrite nor a load that it deleted can be undone" {
    varve load t t-2024-01-01.csv --key id --at name
    varve load t t-2024-01-02.csv --at name --mode overwrite --yes
    for number in 2 1; do
        try_refused varve undo t "$number"
        expect_stderr overwrit
    done
}

@test "without the first load, what the second repeated begins with it, as its own" {
    write_lines 1.csv id,v 1,A 2,A 3,A 4,A
    write_lines 2.csv id,v 1,A 2,B 4,A
    write_lines 3.csv id,v 1,A 2,B 4,C
    for day in 1 2 3; do
        varve load t $day.csv --key id --at 2024-01-0$day
    done
    VARVE_TRACE=1 try varve undo t 1
    expect_stderr undo/begin_later
    expect_versions 1,A,2, 2,B,2, 4,A,2,3 4,C,3,
    expect_query "SELECT _version, _load, _source, _line FROM his.t ORDER BY id, _version" \
        1,2,2.csv, 1,2,2.csv,3 1,2,2.csv, 2,3,3.csv,4
    varve verify
}

@test "a version that begins there a second time has its _row_id again" {
    write_lines 1.csv id,v 1,A
    varve load t 1.csv --key id --at 2024-01-02
    varve load t 1.csv --at 2024-01-01
    varve undo t 2
    varve load t 1.csv --at 2024-01-01
    varve load t 1.csv --at 2024-01-03
    varve undo t 4
    expect_query "SELECT _row_id, _load FROM his.t" 1,1
}

@test "a late file and its undo may each restate so many versions that it takes two halves" {
    { echo id,v && seq -f %.0f,A 125000; } >a.csv
    { echo id,v && seq -f %.0f,B 125000; } >b.csv
    varve load t a.csv --key id --at 2024-01-01
    varve load t a.csv --at 2024-01-03
    VARVE_TRACE=1 try varve load t b.csv --at 2024-01-02
    expect_stderr restate/wanted_in_halves
    expect_query "SELECT count(*) FROM his.t" 375000
    varve undo t 3
    expect_query "SELECT count(*), count(_valid_to) FROM his.t" 125000,0
}
