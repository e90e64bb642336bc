#!/usr/bin/env bats
# A snapshot beside its restated form, and what it remembers of erasures. tests/property/snapshots.py
# has the random stories.

load ../helpers

setup() {
    common_setup
    write_lines one.csv id,amount,note 1,10,a 2,20,b 3,30,c
}

publish() {
    write_lines varve.yml 'tables: {t: {key: [id]}}' "contracts: [{version: 1, tables: {t: $1}}]"
    varve load t one.csv --at 2024-01-01
    varve snapshot create --date 2024-01-05
}

causes() {
    varve changes t --snapshot 1 --by-load "$@" --format csv | tail -n +2 | cut -d, -f1,7- | paste -sd ' '
}

@test "only the loads that changed the report are its causes, and a correction is one" {
    publish '{columns: [id, amount]}'
    write_lines two.csv id,amount,note 1,10,unpublished 2,20,b 3,30,c
    write_lines three.csv id,amount,note 1,11,a 2,20,b 4,40,d
    varve load t two.csv --at 2024-01-02
    varve load t three.csv --at 2024-01-06
    try varve changes t --snapshot 1 --format csv
    expect_rows _change,_changed,id,amount
    expect_equal "$(causes)" ""
    varve load t three.csv --at 2024-01-03
    write_lines mended.csv id,amount,note 1,12,a 2,20,b 4,40,d
    varve load t mended.csv --replaces 4
    try varve changes t --snapshot 1 --format csv
    expect_rows _change,_changed,id,amount changed,amount,1,12 removed,,3,30 added,,4,40
    expect_equal "$(causes)" "6,0,1,0 4,1,1,1"
    expect_equal "$(causes --limit 1)" "6,0,1,0"
    try varve show t --snapshot 1 --restated --format csv
    expect_rows id,amount 1,12 2,20 4,40
}

@test "without its key, a changed row is one removed and one added, as often as it occurs" {
    publish '{from: "SELECT amount FROM t", columns: [amount]}'
    write_lines two.csv id,amount,note 1,30,a 2,30,b 3,30,c
    varve load t two.csv --at 2024-01-02
    try varve changes t --snapshot 1 --format csv
    expect_rows _change,_changed,amount removed,,10 removed,,20 added,,30 added,,30
}

@test "a wide table names its changed columns" {
    printf '%s\n' "id$(printf ',c%s' {1..130})" "1$(printf ',%s' {1..130})" >wide.csv
    varve load t wide.csv --key id --at 2024-01-01
    varve snapshot create --date 2024-01-05
    sed -i '2s/,130$/,x/' wide.csv
    varve load t wide.csv --at 2024-01-02
    expect_equal "$(varve changes t --snapshot 1 --format csv | cut -d, -f1-3)" $'_change,_changed,id\nchanged,c130,1'
}

@test "the flags that do not go with a snapshot, or need one, are refused" {
    publish '{columns: [id]}'
    local words
    for words in "show t --restated" "changes t --by-load" "changes t --snapshot 1 --load 1" \
        "changes t --snapshot 1 --by-load --search x" "changes other --snapshot 1"; do
        # shellcheck disable=SC2086  # several words
        try varve $words
        expect_status 2
        expect_stderr hint:
    done
}

@test "a snapshot remembers that an erasure changed it, through a rename and a copy" {
    varve load t one.csv --key id --at 2024-01-02
    varve snapshot create --date 2024-01-01
    varve snapshot create --date 2024-01-02
    varve erase t 1 --yes
    varve erase t 2 --yes
    varve rename t u
    second_warehouse
    varve copy --to "$SECOND_DB"
    expect_equal "$(varve snapshot list --db "$SECOND_DB" --format jsonl | grep -vn '"erased_at":null' | cut -d: -f1)" 2
    expect_equal "$(varve snapshot list 2 --db "$SECOND_DB" --format csv | cut -d, -f2,9,12)" $'table,rows,reported_rows\nu,1,3'
    try varve changes u --snapshot 2 --count --format csv
    expect_rows rows 0
}
