#!/usr/bin/env bats
# A column keeps the role in which it steered a load.

load ../../helpers

setup() {
    common_setup
    write_lines full.csv id,v 1,A 2,A
    write_lines marked.csv id,v,op 1,A,U 2,A,D
}

@test "a marker steers later deliveries that have it, and is not missed in others" {
    varve load t full.csv --key id --at 2024-01-01
    varve load t marked.csv --mode delta --delete-marker op=D --at 2024-01-02
    varve load t full.csv --at 2024-01-03
    try varve load t marked.csv --mode delta --at 2024-01-04
    expect_stderr 'note: marked.csv: "op" is the delete marker column, as in load 2' "--delete-marker none"
    expect_versions 1,A,1, 2,A,1,2 2,A,3,4
    expect_equal "$(varve show t --format csv | head -n 1)" id,v
}

@test "the time, batch and sequence columns keep their roles too" {
    write_lines first.csv id,v,ts,n 1,A,2024-01-01,1
    write_lines second.csv ID,V,TS,N 1,C,2024-01-02,2 1,B,2024-01-02,1
    varve load t first.csv --key id --mode delta --time-column ts --sequence n
    varve load t second.csv
    expect_versions 1,A,1,2 1,C,2,
    empty_warehouse
    write_lines first.csv id,v,day 1,A,2024-01-01
    write_lines second.csv id,v,day 1,B,2024-01-02 1,C,2024-01-03
    varve load t first.csv --key id --batch-column day
    varve load t second.csv
    expect_versions 1,A,1,2 1,B,2,3 1,C,3,
}

@test "none ends a role, and undoing that load gives it back" {
    varve load t marked.csv --key id --delete-marker op=D --at 2024-01-01
    try varve load t marked.csv --delete-marker none --at 2024-01-02
    expect_stderr '"op" is no longer the delete marker column'
    expect_query "SELECT id, op FROM his.t_current ORDER BY id" 1,U 2,D
    varve undo t
    varve load t marked.csv --at 2024-01-03
    try varve show t --format csv
    expect_rows id,v 1,A
}

@test "a role stays ended where the load that ended it lacked the column" {
    varve load t marked.csv --key id --delete-marker op=D --at 2024-01-01
    varve load t full.csv --delete-marker none --at 2024-01-02
    varve load t marked.csv --at 2024-01-03
    expect_query "SELECT id, op FROM his.t_current ORDER BY id" 1,U 2,D
}

@test "a role that only an undone or replaced load gave is gone" {
    varve load t full.csv --key id --at 2024-01-01
    varve load t marked.csv --delete-marker op=D --at 2024-01-02
    varve load t marked.csv --replaces 2
    expect_query "SELECT id, op FROM his.t_current ORDER BY id" 1,U 2,D
}

@test "a stored column steers only by flag" {
    varve load t marked.csv --key id --at 2024-01-01
    varve load t marked.csv --delete-marker op=D --at 2024-01-02
    varve load t marked.csv --at 2024-01-03
    expect_versions 1,A,1, 2,A,1,2 2,A,3,
}

@test "a role outlasts an overwrite, and its removal from the model" {
    write_lines varve.yml "tables: {t: {key: id, delete_marker: {column: op, values: [D, 'x,y']}}}"
    varve load t marked.csv --at 2024-01-01
    write_lines varve.yml "tables: {t: {key: id}}"
    varve apply
    varve load t full.csv --mode overwrite --yes --at 2024-01-02
    write_lines comma.csv id,v,op 1,A,U '2,A,"x,y"'
    varve load t comma.csv --at 2024-01-03
    expect_versions 1,A,2, 2,A,2,3
}

@test "a marker does not keep the type that an undone load gave it" {
    write_lines first.csv id,v,gone 1,A,no
    write_lines wrong.json '[{"id": "1", "v": "A", "gone": 0}]'
    write_lines later.csv id,v,gone 1,A,no 2,B,01
    varve load t first.csv --key id --delete-marker gone=1 --at 2024-01-01
    varve load t wrong.json --at 2024-01-02
    varve undo t
    varve load t later.csv --at 2024-01-03
    expect_versions 1,A,1, 2,B,3,
}

@test "an undone mistake in a role gives way to what was given before, and its followers are named" {
    varve load t full.csv --key id --at 2024-01-01
    varve load t marked.csv --delete-marker op=D --at 2024-01-02
    varve load t marked.csv --delete-marker op=d --at 2024-01-03
    varve load t marked.csv --at 2024-01-04
    try varve undo t 3
    expect_stderr "load 4 was steered by the delete marker column that load 3 had set"
    varve load t marked.csv --at 2024-01-05
    expect_versions 1,A,1, 2,A,1,2 2,A,4,5
    varve undo t 2
    varve load t marked.csv --at 2024-01-06
    expect_versions 1,A,1, 2,A,1,5
}

@test "a correction of a load's last batch dates no row before the batch before it" {
    write_lines varve.yml "tables: {t: {key: [id], time_column: changed, batch_column: day}}"
    write_lines batches.csv id,v,changed,day 1,a,2024-01-02,2024-01-02 1,a,2024-01-02,2024-01-04
    write_lines mended.csv id,v,changed,day 1,b,2024-01-01,2024-01-04 2,c,2024-01-03,2024-01-04
    varve load t batches.csv
    varve load t mended.csv
    expect_versions 1,a,2,4 1,b,4, 2,c,3,
    varve undo t
    expect_versions 1,a,2,
}
