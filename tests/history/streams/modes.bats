#!/usr/bin/env bats
# The modes window and append, from files and from a database's watermark.

load ../../helpers

source_sql() {
    python3 -c 'import sqlite3, sys; sqlite3.connect("source.db").executescript(sys.argv[1])' "$1"
}

# from_database SETTINGS [SOURCE_SETTINGS]
from_database() {
    write_lines varve.yml "tables: {t: {$1, source: {odbc: 'Driver=SQLite3;Database=source.db'," \
        "  query: 'SELECT * FROM t', watermark: n${2-}}}}"
}

window_table() {
    write_lines varve.yml "tables: {t: {key: [id], mode: window, window: n, columns: {n: {type: integer}}}}"
    write_lines all.csv id,v,n 1,a,9 2,b,10 3,c,11 4,d,
    varve load t all.csv --mode full --at 2024-01-01
    write_lines recent.csv id,v,n 3,x,11
}

@test "a window removes the keys that it lacks from its start on" {
    window_table
    try_unwritten varve load t recent.csv
    expect_status 2
    expect_stderr --window-from
    try_refused varve load t recent.csv --window-from 9 --max-deletes 1
    varve load t recent.csv --window-from 10 --at 2024-01-05
    expect_versions 1,a,1, 2,b,1,5 3,c,1,5 3,x,5, 4,d,1,
    varve verify
}

@test "a late row ends at a later window that it lies in, and may not move out of one" {
    window_table
    varve load t recent.csv --window-from 10 --at 2024-01-05
    write_lines late.csv id,v,n 5,e,12 6,f,1
    varve load t late.csv --mode delta --at 2024-01-03
    expect_query "SELECT id, extract(day FROM _valid_to) = 5 FROM his.t WHERE id > '4' ORDER BY id" 5,true 6,
    write_lines moved.csv id,v,n 2,b,1
    try_refused varve load t moved.csv --mode delta --at 2024-01-02
    expect_stderr "out of the window of load 2"
}

@test "a late row may not move a key into a later window that has kept it" {
    window_table
    varve load t recent.csv --window-from 10 --at 2024-01-05
    write_lines moved.csv id,v,n 1,a,10
    try_refused varve load t moved.csv --mode delta --at 2024-01-03
    expect_stderr 'the key "1" into the window of load 2, which has kept it' "undo"
    varve undo t 2
    varve load t moved.csv --mode delta --at 2024-01-03
    varve load t recent.csv --window-from 10 --at 2024-01-05 --max-deletes 2
    expect_versions 1,a,1,3 1,a,3,5 2,b,1,5 3,c,1,5 3,x,5, 4,d,1,
}

@test "a window on an overwritten column takes loads only in order" {
    write_lines varve.yml \
        "tables: {t: {key: [id], mode: window, window: n, columns: {n: {type: integer, on_change: overwrite}}}}"
    write_lines first.csv id,v,n 1,a,1 2,b,10 3,c,10
    write_lines moved.csv id,v,n 1,a,10 2,b,1 3,c,10
    write_lines recent.csv id,v,n 3,c,10
    varve load t first.csv --mode full --at 2024-01-01
    varve load t moved.csv --mode delta --at 2024-01-04
    try_refused varve load t recent.csv --window-from 10 --at 2024-01-03
    expect_stderr "before load 2" "n has been untracked" "undo 2,"
    varve undo t 2
    varve load t recent.csv --window-from 10 --at 2024-01-03
    varve load t moved.csv --mode delta --at 2024-01-04
    expect_versions 1,a,1, 2,b,1,3 2,b,4, 3,c,1,
    varve load t recent.csv --window-from 10 --at 2024-01-06
    try_refused varve load t first.csv --mode delta --at 2024-01-05
    expect_stderr "before load 6" "n has been untracked"
    try_refused varve undo t 5
    expect_stderr "the undo of load 5 comes before load 6"
    try_refused varve load t first.csv --mode delta --replaces 5
    expect_stderr "the undo of load 5 comes before load 6"
    varve load t recent.csv --window-from 1 --max-deletes 2 --replaces 6
    expect_versions 1,a,1,6 2,b,1,3 2,b,4,6 3,c,1,
    varve verify
}

# Loads 1 and 2 come while n has that on_change. Then it is tracked.
tracked_since_day_four() {
    write_lines first.csv id,v,n 1,a,1 2,b,10 3,c,10
    write_lines moved.csv id,v,n 1,a,10 2,b,1 3,c,10
    write_lines recent.csv id,v,n 3,c,10
    write_lines varve.yml "tables: {t: {key: [id], columns: {n: {type: integer, on_change: $1}}}}"
    varve load t first.csv --at 2024-01-01
    varve load t moved.csv --mode delta --at 2024-01-04
    write_lines varve.yml "tables: {t: {key: [id], mode: window, window: n, columns: {n: {type: integer}}}}"
    varve apply
}

@test "a window cannot come before a load that overwrote its column, though that is tracked now" {
    tracked_since_day_four overwrite
    try_refused varve load t recent.csv --window-from 10 --at 2024-01-03
    expect_stderr "before load 2" "n has been untracked" "undo 2,"
    varve undo t 2
    varve load t recent.csv --window-from 10 --at 2024-01-03
    varve load t moved.csv --mode delta --at 2024-01-04
    expect_versions 1,a,1,4 1,a,4, 2,b,1,3 2,b,4, 3,c,1,
    varve verify
}

@test "only the loads that did not track a window's column must be in order with it" {
    tracked_since_day_four ignore
    varve load t moved.csv --mode delta --at 2024-01-05
    varve load t recent.csv --window-from 10 --at 2024-01-08
    try_refused varve load t first.csv --mode delta --at 2024-01-02
    expect_stderr "before load 4" "n has been untracked"
    try_refused varve undo t 2
    expect_stderr "the undo of load 2 comes before load 4"
    write_lines late.csv id,v,n 2,x,1
    varve load t late.csv --mode delta --at 2024-01-06
    varve load t recent.csv --window-from 10 --at 2024-01-07
    expect_versions 1,a,1,5 1,a,5,7 2,b,1,5 2,b,5,6 2,x,6, 3,c,1,
    varve verify
}

@test "a window on an overwritten column is not late for another entity's load" {
    write_lines varve.yml "tables: {t: {key: [id], entity_column: shop, mode: window, window: n," \
        "  columns: {n: {type: integer, on_change: overwrite}}}}"
    write_lines a.csv id,v,n 1,a,1
    varve load t a.csv --entity north --window-from 1 --at 2024-01-02
    varve load t a.csv --entity south --window-from 1 --at 2024-01-01
    expect_query "SELECT shop FROM his.t ORDER BY _valid_from" south north
}

@test "an undo or a replacement may not move a key back into a later window" {
    window_table
    write_lines moved.csv id,v,n 2,x,1
    varve load t moved.csv --mode delta --at 2024-01-03
    varve load t recent.csv --window-from 10 --at 2024-01-05
    try_refused varve undo t 2
    expect_stderr 'the key "2" into the window of load 3'
    write_lines other.csv id,v,n 1,x,1
    try_refused varve load t other.csv --mode delta --replaces 2
    expect_stderr 'the key "2" into the window of load 3'
}

@test "a replacement answers for a window between the batches that it withdraws" {
    window_table
    write_lines batches.csv id,v,n,day 2,x,1,2024-01-03 4,x,,2024-01-08
    varve load t batches.csv --mode delta --batch-column day
    varve load t recent.csv --window-from 10 --at 2024-01-05
    write_lines last.csv id,v,n 4,x,
    try_refused varve load t last.csv --replaces 2
    expect_stderr 'the key "2" into the window of load 3'
}

@test "of a key's late rows, the last before a window decides whether it lies within" {
    window_table
    varve load t recent.csv --window-from 10 --at 2024-01-05
    write_lines late.csv id,v,n,day 1,x,12,2024-01-02 1,y,1,2024-01-03 5,e,12,2024-01-02 5,f,1,2024-01-03
    varve load t late.csv --mode delta --batch-column day
    expect_versions 1,a,1,2 1,x,2,3 1,y,3, 2,b,1,5 3,c,1,5 3,x,5, 4,d,1, 5,e,2,3 5,f,3,
    varve verify
}

@test "a text column bounds a window only if it sorts as it is meant" {
    write_lines a.csv id,v,n 1,a,9 2,b,10
    varve load t a.csv --key id --at 2024-01-01
    try_refused varve load t a.csv --mode window --window n --window-from 10
    expect_stderr "is text" type
}

@test "a window starts at the watermark" {
    from_database "key: [id], mode: window, window: n"
    source_sql "CREATE TABLE t (id int, v text, n int); INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 2)"
    varve sync --at 2024-01-01
    source_sql "DELETE FROM t WHERE id < 3; INSERT INTO t VALUES (4, 'd', 3)"
    varve sync --at 2024-01-02
    expect_versions 1,a,1, 2,b,1,2 3,c,1, 4,d,2,
}

@test "appended rows stay open, equal ones too, and a repeat adds nothing" {
    write_lines a.csv id,v 1,a 1,a
    varve load t a.csv --mode append --at 2024-01-01
    try_unwritten varve load t a.csv --at 2024-01-01
    expect_status 0
    load_days t "id,v 1,a 2,b"
    FIRST_DAY=2 load_days t "id,v 3,c"
    varve undo t 2
    expect_versions 1,a,1, 1,a,1, 3,c,2,
    try_unwritten varve load t a.csv --mode full
    expect_status 2
    varve verify
}

@test "appended rows can be rejected, erased by their key, pruned and rebuilt as a history" {
    write_lines varve.yml "tables: {t: {key: [id], mode: append, bad_rows: reject, columns: {v: {type: integer}}}}"
    load_days t "id,v Quixote,1 Quixote,2 a,1 a,x" "id,v b,2"
    expect_query "SELECT count(*) FROM his.t_errors" 1
    varve erase t Quixote --yes
    FIRST_DAY=3 load_days t "id,v Quixote,3 c,3"
    refute_stored Quixote
    varve prune t --before 2024-01-02 --yes
    varve erase t Quixote --lift
    write_lines varve.yml "tables: {t: {key: [id], columns: {v: {type: integer}}}}"
    varve rebuild t --yes
    FIRST_DAY=4 load_days t "id,v a,1 b,5"
    expect_versions a,1,1, b,2,2,4 b,5,4, c,3,3,4
    varve verify
}

@test "with a watermark, append asks only for higher values, and refuses a lookback" {
    from_database "mode: append"
    source_sql "CREATE TABLE t (id int, v text, n int); INSERT INTO t VALUES (1, 'a', 1), (1, 'a', 1)"
    varve sync --at 2024-01-01
    source_sql "INSERT INTO t VALUES (2, 'b', 2)"
    varve sync --at 2024-01-02
    varve sync --at 2024-01-03 --mode full
    expect_versions 1,a,1, 1,a,1, 2,b,2,
    from_database "mode: append" ", lookback: 1 day"
    try_unwritten varve sync
    expect_status 2
    expect_stderr lookback
}
