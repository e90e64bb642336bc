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

# expect_same_rows RELATION [ITS NAME IN THE REFERENCE]
expect_same_rows() {
    local rows
    rows=$(varve query "SELECT * FROM his.${2:-$1}" --db reference.duckdb --format csv | sort)
    [[ $rows == *$'\n'* ]] || fail_test "${2:-$1} has no rows"
    expect_equal "$(varve query "SELECT * FROM his.$1" --format csv | sort)" "$rows"
}

@test "late, corrected and repeated rows, overwritten columns, and the styles" {
    HEADER=id,v,seen,note,n
    model "key: [id]" "sequence: n" "track: [source]" \
        "styles: {yres: {}, wherescape: {}, vault: {}, bragi: {helpers: true}, dimension: {}," \
        "  dbt: {hard_deletes: new_record, dbt_valid_to_current: '9999-12-31'}}" \
        "columns: {id: {}, v: {}, seen: {on_change: overwrite}, note: {on_change: ignore}}"
    local style
    deliver 01 1,a,x,p,1 2,b,x,p,1 3,c,x,p,1
    deliver 04 1,a,y,q,1 2,B,,q,2 2,old,x,q,1 4,,x,q,1 4,,x,q,1
    deliver 03 1,x,z,r,1 2,b,z,r,1 3,c,x,r,1
    deliver 04 1,a,y,s,1 2,C,x,s,1 4,,,s,1
    expect_same_history 7
    for style in yres vault bragi latest dbt dimension; do
        expect_same_rows "t_$style"
    done
    # Its clocks are those of this warehouse's loads.
    expect_equal "$(varve query "SELECT * FROM his.t_wherescape" --format csv | sort)" \
        "$(varve history t --style wherescape --format csv | sort)"
    grep -q '^CREATE OR ALTER PROCEDURE "his"."getChanges_t" @_t1 ' setup.tsql
    export PGOPTIONS="-c tsql._t=2024-01-03 -c tsql._t1=2024-01-01 -c tsql._t2=2024-01-04"
    expect_same_rows '"getPointInTime_t"' "t_as_of('2024-01-03')"
    expect_same_rows '"getChanges_t"' "t_changes('2024-01-01', '2024-01-04')"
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

@test "no BIT is a condition, and no condition a value" {
    local TABLE TYPE_OF_BIT=SMALLINT
    cp "$BATS_TEST_DIRNAME/tsql/varve.yml" .
    for TABLE in plain events batches wiped; do
        print_part setup
        client setup.sql
        printed_load "2024-01-01 00:00:00" ""
    done
    expect_equal "$(psql -XAtc "SELECT count(*), pg_typeof(min(spares_keys)) FROM varve_meta.deliveries" "$VARVE_DB")" "4|smallint"
}

@test "a late delivery keeps a retired column's values, after a prune" {
    local db
    write_lines a.csv id,v,gone 1,a,x 2,b,y
    write_lines b.csv id,v,gone 1,a,z 2,c,y
    write_lines retired.yml "tables: {t: {key: [id], columns: {gone: {retired: true}}}}"
    for db in "$VARVE_DB" reference.duckdb; do
        varve load t a.csv --key id --at 2024-01-01 --db "$db"
        varve load t b.csv --at 2024-01-05 --db "$db"
        varve prune t --before 2024-01-02 --yes --db "$db"
        varve apply --model retired.yml --db "$db"
    done
    varve sql t --dialect tsql | "$BATS_TEST_DIRNAME/tsql/translate.py" >load.sql
    # The views are there already, in PostgreSQL's own types.
    sed -i '/^CREATE OR REPLACE VIEW/,/;$/d' load.sql
    client load.sql
    run_printed_load 2024-01-03 "('1', 'late'), ('2', 'b')"
    reference_load 2024-01-03 1,late 2,b
    expect_same_history 5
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

@test "earlier storage, without bounds or styles, takes any key, and gains indexes and styles" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {id: {}, v: {}}}}"
    print_part setup
    sed -zE 's/VARCHAR\(850\)/TEXT/g; s/CREATE (UNIQUE )?INDEX [^;]*/NULL/g' setup.sql >earlier.sql
    client earlier.sql
    model "key: [id]" "styles: [dbt]" "columns: {id: {}, v: {}}"
    expect_query "SELECT name FROM sys.indexes WHERE name LIKE 't\_\_%' ORDER BY name COLLATE \"C\"" \
        t__by_key_id t__one_id t__one_open
    deliver 01 "$(printf 'x%.0s' {1..900}),a"
    expect_same_rows t_dbt
}
