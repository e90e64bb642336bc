#!/usr/bin/env bats
# What the printed T-SQL means: PostgreSQL runs it as tsql/translate.py has it, and the history must be
# that of `varve load`. Nothing here shows how SQL Server behaves.
# shellcheck disable=SC2034  # compare.bash reads HEADER, DIALECT and TYPE_OF_BIT

load ../../helpers
load compare

setup() {
    common_setup
    only_on postgres "the translation is for PostgreSQL"
    DIALECT=tsql HEADER=id,v
    client "$BATS_TEST_DIRNAME/tsql/builtins.sql"
}

@test "late, corrected and repeated rows, and overwritten columns" {
    HEADER=id,v,seen,note,n
    model "key: [id]" "sequence: n" "track: [source]" \
        "columns: {id: {}, v: {}, seen: {on_change: overwrite}, note: {on_change: ignore}}"
    deliver 01 1,a,x,p,1 2,b,x,p,1 3,c,x,p,1
    deliver 04 1,a,y,q,1 2,B,,q,2 2,old,x,q,1 4,,x,q,1 4,,x,q,1
    deliver 03 1,x,z,r,1 2,b,z,r,1 3,c,x,r,1
    deliver 04 1,a,y,s,1 2,C,x,s,1 4,,,s,1
    expect_same_history 7
    refused "duplicate key with differing values: id 7" 05 7,a,x,p,1 7,b,x,p,1
}

@test "batches of rows with their own times, in partitions" {
    HEADER=region,id,v,at,day
    model "key: [region, id]" "partition: [region]" "time_column: at" "batch_column: day" \
        "columns: {region: {type: integer}, id: {}, v: {}}"
    deliver 20 1,1,a,2024-01-01,2024-01-02 1,2,b,2024-01-01,2024-01-02 2,1,c,2024-01-01,2024-01-02 \
        1,1,A,2024-01-03,2024-01-04
    deliver 20 1,1,B,2024-01-03,2024-01-04 2,1,C,2024-01-05,2024-01-06
    expect_same_history 5
}

@test "events in any order, and a reload" {
    HEADER=id,v,at,op
    model "key: [id]" "mode: delta" "time_column: at" "delete_marker: {column: op, values: [D]}" "columns: {id: {}, v: {}}"
    deliver 10 1,a,2024-01-01, 1,b,2024-01-05, 2,c,2024-01-02,
    deliver 11 1,b,2024-01-03, 2,,2024-01-04,D
    MODE=reload deliver 12 1,b,2024-01-05, 3,d,2024-01-11,
    expect_same_history 6
}

@test "a key is bounded and indexed, and a longer one is refused whole" {
    local longest
    longest=$(printf 'x%.0s' {1..850})
    model "key: [id]" "columns: {id: {}, v: {}}"
    client setup.sql
    expect_query "SELECT name FROM sys.indexes WHERE name LIKE 't\_\_%' ORDER BY name COLLATE \"C\"" \
        t__by_key t__by_key_id t__one_id t__one_open
    deliver 01 "$longest,$longest$longest"
    refused "the key column id has a value that is longer" 02 "${longest}y,a"
    refused "the key ends in a space" 02 "a ,a"
    expect_same_history 1
    TABLE=u model "key: [a, b]" "columns: {a: {}, b: {}, v: {}}"
    TABLE=u run ! printed_load "2024-01-01 00:00:00" "('${longest:425}', '${longest:425}', 'a')"
    expect_stdout "the key columns together are longer"
}

@test "storage whose key has no bound takes any key, and gets the other indexes" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {id: {}, v: {}}}}"
    print_part setup
    sed -E 's/VARCHAR\(850\)/TEXT/; s/CREATE (UNIQUE )?INDEX [^;]*/NULL/; /^WHERE _valid_to IS NULL AND _retired IS NULL;/s/[^;]*;//; s/THEN NULL$/&;/' setup.sql >earlier.sql
    client earlier.sql
    client setup.sql
    expect_query "SELECT name FROM sys.indexes WHERE name LIKE 't\_\_%' ORDER BY name COLLATE \"C\"" \
        t__by_key_id t__one_id t__one_open
    deliver 01 "$(printf 'x%.0s' {1..900}),a"
    expect_same_history 1
}
