#!/usr/bin/env bats

load ../helpers

timeline() {
    varve query "SELECT id, name, _valid_from, _valid_to, _version FROM his.$1 ORDER BY id, _version" \
        --format csv "${@:2}" | tail -n +2
}

expect_timeline() {
    try timeline t
    expect_rows "$@"
    varve verify t
}

# Keys that change, change back, leave and return, exported after four of six deliveries.
expect_round_trip() {
    local style=$1 day
    second_warehouse
    write_lines 2024-01-01.csv id,name 1,Ada 2,Bo 3,Cy 5,
    write_lines 2024-01-02.csv id,name 1,Ann 3,Cy 4,Di 5,
    write_lines 2024-01-03.csv id,name 1,Ada 2,Bo 3,Cy 4,Di 5,
    write_lines 2024-01-04.csv id,name 1,Ada 2,Bo 4,Di 5,
    write_lines 2024-01-05.csv id,name 1,Ada 2,Bob 3,Cy 5,Ed
    write_lines 2024-01-06.csv id,name 2,Bob 3,Cy 4,Di 5,Ed 6,Flo
    varve load t 2024-01-0[1-4].csv --key id --at name --db "$SECOND_DB"
    varve history t --style "$style" --output export.csv --db "$SECOND_DB"
    varve import t export.csv --style "$style" --key id
    expect_equal "$(timeline t)" "$(timeline t --db "$SECOND_DB")"
    for day in 5 6; do
        varve load t "2024-01-0$day.csv" --at name --db "$SECOND_DB"
        varve load t "2024-01-0$day.csv" --at name
    done
    expect_equal "$(timeline t | wc -l)" 13
    expect_equal "$(timeline t)" "$(timeline t --db "$SECOND_DB")"
    expect_equal "$(varve show t --format csv)" "$(varve show t --format csv --db "$SECOND_DB")"
    varve verify t
}

@test "yres: export, import and load on" { expect_round_trip yres; }
@test "wherescape: export, import and load on" { expect_round_trip wherescape; }
@test "vault: export, import and load on" { expect_round_trip vault; }
@test "bragi: export, import and load on" { expect_round_trip bragi; }
@test "dbt: export, import and load on" { expect_round_trip dbt; }

@test "yres: row ids and a reload's equal neighbours are kept" {
    write_lines h.csv AXCust_RowID,id,name,ETL_DATE,etl_enddate,KeyHash,RowHash,Delta,IsCurrent \
        "70,1,Ada,2024-01-01 09:00:00.000,2024-01-02 09:00:00.000,0x1,0x2,N,0" \
        "90,1,Ada,2024-01-02 09:00:00.000,2999-01-01 00:00:00.000,0x1,0x2,D,1"
    try varve import t h.csv --style yres --key id
    expect_stderr '"AXCust_RowID"'
    expect_timeline "1,Ada,2024-01-01 09:00:00,2024-01-02 09:00:00,1" "1,Ada,2024-01-02 09:00:00,,2"
    write_lines next.csv id,name 1,Ann
    varve load t next.csv --at 2024-01-03
    try varve query "SELECT _row_id FROM his.t ORDER BY _version" --format csv
    expect_rows _row_id 70 90 91
}

@test "wherescape: ends 100 ns early, a first start in year 1, source and place" {
    write_lines h.csv \
        id,name,dss_load_datetime,dss_sequence_no,dss_record_source,dss_start_datetime,dss_end_datetime \
        "1,Ada,2024-01-01 08:00:00.0000000,7,crm,0001-01-01 00:00:00.0000000,2024-01-01 23:59:59.9999999" \
        "1,Ann,2024-01-02 00:00:00.0000000,8,crm,2024-01-02 00:00:00.0000000,2024-01-03 00:00:00.1234566" \
        "1,Amy,2024-01-03 00:00:00.1234567,9,erp,2024-01-03 00:00:00.1234567,9999-12-31 00:00:00.0000000" \
        "2,Bo,2024-01-01 08:00:00.0000000,1,crm,0001-01-01 00:00:00.0000000,2024-01-01 23:59:59.9999999"
    varve import t h.csv --style wherescape --key id
    expect_timeline "1,Ada,2024-01-01 08:00:00,2024-01-02 00:00:00,1" \
        "1,Ann,2024-01-02 00:00:00,2024-01-03 00:00:00.123456,2" "1,Amy,2024-01-03 00:00:00.123456,,3" \
        "2,Bo,2024-01-01 08:00:00,2024-01-02 00:00:00,1"
    try varve history t 1 --style wherescape --format csv
    expect_stdout ",7,crm," ",9,erp,"
}

@test "vault: a satellite keyed by its hash key, with a removal that lacks required values" {
    write_lines varve.yml "tables: {t: {key: Customer_SK, columns: {name: {required: true}}}}"
    write_lines h.csv Customer_SK,name,FlexRowEffectiveFromDate,FlexRowIsDeleted \
        a1,Ada,2024-01-03,0 a1,,2024-01-02,1 a1,Ada,2024-01-01,0
    varve import t h.csv --style vault
    try varve query "SELECT \"Customer_SK\" AS sk, _valid_to FROM his.t ORDER BY _version" --format csv
    expect_rows sk,_valid_to "a1,2024-01-02 00:00:00" a1,
    echo b2,,2024-01-01,0 >>h.csv
    empty_warehouse
    try varve import t h.csv --style vault
    expect_status 3
    expect_stderr "line 5" required
}

@test "vault: two rows with one key and time overlap" {
    write_lines h.csv id,name,FlexRowEffectiveFromDate 1,Ada,2024-01-01 1,Ann,2024-01-01
    try varve import t h.csv --style vault --key id
    expect_status 3
    varve import t h.csv --style vault --key id --overlaps trim
    expect_timeline "1,Ann,2024-01-01 00:00:00,,1"
}

@test "bragi: a traditional archive" {
    write_lines varve.yml "tables: {t: {key: id, mode: delta, on_change: overwrite, grain: day}}"
    write_lines h.csv id,name,arc_arrival_date,arc_update_time \
        "1,Ada,2024-01-01,2024-01-02 09:00:00" "2,Bo,2024-01-02,2024-01-02 09:00:00"
    varve import t h.csv --style bragi
    expect_equal "$(varve history t --style bragi --format csv)" "$(cat h.csv)"
    write_lines next.csv id,name 1,Ann
    varve load t next.csv --at 2024-01-03
    expect_timeline "1,Ann,2024-01-01 00:00:00,,1" "2,Bo,2024-01-02 00:00:00,,1"
}

@test "dbt: upper-case headers, deletion records, far ends and empty versions" {
    write_lines h.csv id,name,DBT_VALID_FROM,DBT_VALID_TO,DBT_IS_DELETED \
        1,Ada,2024-01-01,2024-01-02,False 1,Ada,2024-01-02,,True \
        2,Bo,2024-01-01,2024-01-01,False 2,Bob,2024-01-01,9999-12-31,False
    try varve import t h.csv --style dbt --key id --format json
    expect_stderr "dropped 1 empty version"
    expect_stdout '"import"'
    expect_timeline "1,Ada,2024-01-01 00:00:00,2024-01-02 00:00:00,1" "2,Bob,2024-01-01 00:00:00,,1"
}

@test "times without an offset are in the table's zone, and days are its days" {
    write_lines varve.yml "tables:" "  t: {key: id, time_zone: Europe/Oslo}" \
        "  d: {key: id, time_zone: Europe/Oslo, grain: day}"
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to \
        "1,Ada,2024-10-27 02:30:00,2024-11-01T23:30:00-01:00" \
        "1,Ann,2024-11-02T00:30:00Z,9999-12-31 23:59:59"
    varve import t h.csv --style dbt
    expect_timeline "1,Ada,2024-10-27 00:30:00,2024-11-02 00:30:00,1" "1,Ann,2024-11-02 00:30:00,,2"
    varve import d h.csv --style dbt
    try timeline d
    expect_rows "1,Ada,2024-10-26 22:00:00,2024-11-01 23:00:00,1" "1,Ann,2024-11-01 23:00:00,,2"
}

@test "overlaps are refused by key and line, or trimmed" {
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to 1,Ada,2024-01-01, 1,Ann,2024-01-03,
    try varve import t h.csv --style dbt --key id
    expect_status 3
    expect_stderr 'id "1": lines 2 and 3' "--overlaps trim"
    expect_no_file warehouse.duckdb
    varve import t h.csv --style dbt --key id --overlaps trim
    expect_timeline "1,Ada,2024-01-01 00:00:00,2024-01-03 00:00:00,1" "1,Ann,2024-01-03 00:00:00,,2"
}

@test "bad rows are refused with their lines" {
    write_lines h.csv id,ETL_Date,ETL_EndDate,IsCurrent 1,2024-01-02,2024-01-01,0 2,soon,,1 3,,,1 \
        4,2024-01-01,2999-01-01,0 ,2024-01-01,,1 6,2024-01-01,2024-02-30,0
    try varve import t h.csv --style yres --key id --overlaps trim
    expect_status 3
    expect_stderr "6 bad rows" "line 2: the version ends at" 'line 3: column "ETL_Date": "soon"' \
        'line 4: column "ETL_Date" is empty' 'line 5: column "IsCurrent"' "line 6: the key is empty" \
        'line 7: column "ETL_EndDate"'
}

@test "a missing style, key or column, and an empty file, are explained" {
    write_lines h.csv id,dbt_valid_from,dbt_valid_to
    try varve import t h.csv --key id
    expect_status 2
    try varve import t h.csv --style dbt
    expect_status 2
    expect_stderr "--key"
    try varve import t h.csv --style yres --key id
    expect_status 3
    expect_stderr ETL_Date "--style dbt"
    try varve import t h.csv --style dbt --key id
    expect_status 3
    expect_stderr "no version"
}

@test "an import needs an empty table, and bars earlier loads" {
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to 1,Ada,2024-01-01,2024-01-05 2,Bo,2024-01-01,
    varve import t h.csv --style dbt --key id --dry-run
    expect_no_file warehouse.duckdb
    varve import t h.csv --style dbt --key id
    try varve import t h.csv --style dbt
    expect_status 3
    expect_stderr "load 1 stands"
    write_lines late.csv id,name 2,Bob
    try varve load t late.csv --at 2024-01-04
    expect_status 3
    expect_stderr 2024-01-05
}

@test "the model's types, steering columns and renamed style columns apply" {
    write_lines varve.yml "tables:" "  t:" "    key: [id, kind]" "    mode: delta" "    time_column: at" \
        "    columns: {id: {type: integer}, at: {type: timestamp}}" \
        "    styles: {dbt: {dbt_valid_from: since}}"
    write_lines h.csv since,dbt_valid_to,id,kind,name 2024-01-01,,007,,Ada
    varve import t h.csv --style dbt
    write_lines next.csv id,kind,name,at 7,,Ada,2024-01-02 7,,Ann,2024-01-03
    varve load t next.csv
    expect_timeline "7,Ada,2024-01-01 00:00:00,2024-01-03 00:00:00,1" "7,Ann,2024-01-03 00:00:00,,2"
}

@test "bragi: dates are the table's days, whatever the zone of the file's times" {
    write_lines varve.yml "tables: {t: {key: id, time_zone: America/New_York, grain: day}}"
    write_lines h.csv id,name,arc_start_date,arc_end_date,arc_update_time \
        "1,Ada,2024-01-02,2999-12-31,2024-01-02 14:00:00"
    varve import t h.csv --style bragi --time-zone UTC
    expect_timeline "1,Ada,2024-01-02 05:00:00,,1"
}

@test "an import can be undone, and replaced by one with other columns" {
    write_lines h.csv id,city,dbt_valid_from,dbt_valid_to 1,Oslo,2024-02-01,2024-02-05 2,Rome,2024-02-01,
    write_lines mended.csv id,name,dbt_valid_from,dbt_valid_to 2,Bo,2024-01-01,
    write_lines next.csv id,name 2,Bob
    varve import t h.csv --style dbt --key id
    varve undo t
    varve import t - --style dbt <mended.csv
    varve load t next.csv --at 2024-01-02
    expect_timeline "2,Bo,2024-01-01 00:00:00,2024-01-02 00:00:00,1" "2,Bob,2024-01-02 00:00:00,,2"
}

@test "undoing a load that is not the latest returns to the imported values" {
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to 1,Ada,2024-01-01,2024-01-05 1,Ann,2024-01-05, \
        2,Bo,2024-01-01,
    write_lines wrong.csv id,name 1,Oops 2,Oops
    write_lines next.csv id,name 2,Bob
    varve import t h.csv --style dbt --key id --mode delta
    varve load t wrong.csv --at 2024-01-05
    varve load t next.csv --at 2024-01-06
    varve undo t 2
    expect_timeline "1,Ada,2024-01-01 00:00:00,2024-01-05 00:00:00,1" "1,Ann,2024-01-05 00:00:00,,2" \
        "2,Bo,2024-01-01 00:00:00,2024-01-06 00:00:00,1" "2,Bob,2024-01-06 00:00:00,,2"
}

@test "an import cannot be undone from under later loads" {
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to 1,Ada,2024-01-01,2024-01-05 1,Ann,2024-01-05,
    write_lines next.csv id,name 1,Amy
    varve import t h.csv --style dbt --key id
    varve load t next.csv --at 2024-01-06
    try varve undo t 1
    expect_status 3
    varve verify t
}

@test "offsets are read in their usual spellings" {
    write_lines h.csv id,name,dbt_valid_from,dbt_valid_to \
        "1,a,2024-01-01 10:00:00 +01:00,2024-01-02 10:00:00 UTC" \
        "2,b,2024-01-01 10:00:00.123456789-0800,infinity" "3,c,2024-01-01 10:00," "4,d,2024-01-01T10:00+03,"
    varve import t h.csv --style dbt --key id --time-zone +02:00
    expect_timeline "1,a,2024-01-01 09:00:00,2024-01-02 10:00:00,1" "2,b,2024-01-01 18:00:00.123456,,1" \
        "3,c,2024-01-01 08:00:00,,1" "4,d,2024-01-01 07:00:00,,1"
}

import_from_dbt() {
    write_lines kept.csv id,v,updated_at,dbt_valid_from,dbt_valid_to 1,a,2024-01-01,2024-01-01,2024-01-03 \
        1,b,2024-01-03,2024-01-03, 2,c,2024-01-05,2024-01-05,
    varve import t kept.csv --style dbt
}

@test "rows that repeat an imported history are accepted night after night, and others named" {
    write_lines varve.yml "tables: {t: {key: id, mode: delta, time_column: updated_at}}"
    import_from_dbt
    write_lines night.csv id,v,updated_at 1,b,2024-01-03 2,c,2024-01-05
    varve load t night.csv
    write_lines night.csv id,v,updated_at 1,b,2024-01-03 2,d,2024-01-07
    varve load t night.csv
    expect_versions 1,a,1,3 1,b,3, 2,c,5,7 2,d,7,
    write_lines night.csv id,v,updated_at 2,d,2024-01-07 1,other,2024-01-04
    try_refused varve load t night.csv
    expect_stderr "night.csv, line 3: the row differs from the history at 2024-01-04" "the import in load 1"
    varve undo t
    varve undo t
    expect_versions 1,a,1,3 1,b,3, 2,c,5,
    varve verify
}

@test "so is an extract of an imported day, and its undo leaves the history alone" {
    write_lines varve.yml "tables: {t: {key: id, columns: {updated_at: {on_change: ignore}}}}"
    import_from_dbt
    write_lines then.csv id,v,updated_at 1,b,whenever
    try_refused varve load t then.csv --at 2024-01-02
    expect_stderr "then.csv, line 2"
    varve load t then.csv --at 2024-01-03
    varve load t then.csv --at 2024-01-09
    varve undo t 2
    expect_versions 1,a,1,3 1,b,3, 2,c,5,9
    varve verify
}
