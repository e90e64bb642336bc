#!/usr/bin/env bats
# Each refusal names its cause, writes nothing, and gives a way out that works.

load ../../helpers

setup() {
    common_setup
    write_lines a.csv id,v 1,A
    write_lines b.csv id,v 1,B
}

# write_keys FILE COUNT
write_keys() {
    { echo id,v && seq -f '%g,A' "$2"; } >"$1"
}

@test "differing rows with one key are refused, and identical ones count once" {
    write_lines twice.csv id,v 1,A 2,B 1,C 2,B
    try_refused varve load t twice.csv --key id
    expect_stderr "twice.csv has 1 duplicate key" 'id "1"' "line 2, line 4" --sequence --duplicates
    varve load t twice.csv --key id --at 2024-01-01 --duplicates last
    expect_versions 1,C,1, 2,B,1,
}

@test "a sequence settles duplicates, but not a tie" {
    write_lines tie.csv id,v,n 1,A,7 1,B,7
    write_lines ranked.csv id,v,n 1,A,10 1,B,9
    try_refused varve load t tie.csv --key id --sequence n
    varve load t ranked.csv --key id --sequence n --at 2024-01-01
    expect_versions 1,A,1,
}

@test "a refused first load of a second table leaves no empty table" {
    write_lines twice.csv id,v 1,A 1,B
    varve load t a.csv --key id
    try_refused varve load other twice.csv --key id
    expect_query "SELECT count(*) FROM information_schema.tables WHERE table_name LIKE 'other%'" 0
}

@test "bad rows are all named: wrong type, no key, no required value" {
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {type: integer, required: true}}}}"
    write_lines bad.csv id,v 1,ten ,5 3, 4,4
    try_refused varve load t bad.csv
    expect_stderr "3 bad rows" "bad.csv, line 2" '"ten"' '"v"' "line 3: the key is empty" "line 4" \
        "--bad-rows reject"
}

@test "a rejected row takes its key's good rows along, and the key stays as it was" {
    write_lines bad.csv id,v 1,B,extra 1,C 2,D
    varve load t a.csv --key id --at 2024-01-01
    try varve load t bad.csv --at 2024-01-02 --bad-rows reject
    expect_stderr "2 rows were rejected" his.t_errors
    expect_versions 1,A,1, 2,D,2,
    expect_query "SELECT _load, _source, _line FROM his.t_errors ORDER BY _line" 2,bad.csv,2 2,bad.csv,3
}

@test "a rejected event takes no other event along" {
    write_lines events.csv id,v,at 1,A,2024-01-01 1,B,never 1,C,2024-01-03
    varve load t events.csv --key id --mode delta --time-column at --bad-rows reject
    expect_versions 1,A,1,3 1,C,3,
}

@test "removing over half of 20 keys is refused, and the hint's limit lets it through" {
    write_keys all.csv 20
    write_keys cut.csv 9
    write_keys half.csv 10
    varve load t all.csv --key id --at 2024-01-01
    try_refused varve load t cut.csv
    expect_stderr "cut.csv would remove 11 of the 20 keys" "--mode delta" "--max-deletes 11"
    try varve load t half.csv --dry-run
    expect_status 0
    try varve load t cut.csv --max-deletes 11
    expect_status 0
    expect_stderr warning "removes 11 of the 20 keys"
}

@test "under 20 keys the default refuses only an empty delivery" {
    write_keys all.csv 19
    write_lines none.csv id,v
    varve load t all.csv --key id --at 2024-01-01
    try_refused varve load t none.csv
    expect_stderr "none.csv has no rows" "--max-deletes 19"
    try_refused varve load t a.csv --max-deletes 90%
    varve load t a.csv
}

@test "one truncated batch refuses the whole input" {
    { echo day,id && seq -f '2024-01-01,%g' 20 && echo 2024-01-02,1; } >batches.csv
    try_refused varve load t batches.csv --key id --batch-column day
    expect_stderr "19 of the 20 keys alive at 2024-01-02"
}

@test "--expect-rows refuses any other count" {
    try_refused varve load t a.csv --key id --expect-rows 2
    expect_stderr "a.csv has 1 row, not the expected 2" --expect-rows
    varve load t a.csv --key id --expect-rows 1
}

@test "nothing lands before a reload, and the hint lists the loads to undo" {
    varve load t a.csv --key id --at 2024-01-03 --mode reload
    varve load t a.csv --at 2024-01-04
    try_refused varve load t b.csv --at 2024-01-02
    expect_stderr "the reload in load 1" 2024-01-03 "undo loads 2, 1" "--at TIME"
}

@test "an overwrite needs --yes or the model, and nothing lands before it" {
    varve load t a.csv --key id --at 2024-01-01
    try_unwritten varve load t b.csv --at 2024-01-03 --mode overwrite
    expect_status 2
    expect_stderr "cannot be undone" --yes
    varve load t b.csv --at 2024-01-03 --mode overwrite --yes
    expect_versions 1,B,3,
    try_refused varve load t a.csv --at 2024-01-02
    expect_stderr "the overwrite in load 2" "2024-01-03 00:00:00 or later"
    write_lines varve.yml "tables: {scratch: {key: id, mode: overwrite}}"
    varve load scratch a.csv
}

@test "with row times a late full delivery is refused, and a late delta is not" {
    write_lines varve.yml "tables: {t: {key: id, time_column: at}}"
    write_lines new.csv id,v,at 1,B,2024-01-04
    write_lines old.csv id,v,at 1,A,2024-01-01
    varve load t new.csv --at 2024-01-05
    try_refused varve load t old.csv --at 2024-01-02
    expect_stderr old.csv time_column "undo load 1"
    varve load t old.csv --mode delta
    expect_versions 1,A,1,4 1,B,4,
}

@test "with grain: day an earlier delivery of the same day is refused, and a later one wins" {
    write_lines varve.yml "tables: {t: {key: id, grain: day}}"
    varve load t a.csv --at "2024-01-01 12:00"
    try_refused varve load t b.csv --at "2024-01-01 09:00"
    expect_stderr 09:00 12:00 "grain: day" "undo load 1"
    varve load t b.csv --at "2024-01-01 18:00"
    expect_versions 1,B,1,
}

@test "a lost last line end and a time far ahead are warned of, and a plain load is quiet" {
    printf 'id,v\n1,B' >cut.csv
    try varve load t a.csv --key id --at 2024-01-01
    refute_stderr warning
    try varve load t cut.csv --at 2999-01-01
    expect_status 0
    expect_stderr "cut.csv stops without a line end" "more than a day ahead"
}
