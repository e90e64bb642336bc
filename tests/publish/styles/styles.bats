#!/usr/bin/env bats
# The history in other tools' columns.

load ../../helpers

# model SETTING...: the table `boat`, keyed by id.
model() {
    write_lines varve.yml "tables:" "  boat:" "    key: [id]" "${@/#/    }"
}

# deliver TIME SOURCE ROW...
deliver() {
    write_lines boats.csv id,berth "${@:3}"
    varve load boat boats.csv --at "$1" --source "$2" >/dev/null 2>&1
}

# Boat 1 moves. Boat 2 leaves, and comes back as it was. Boat 3 arrives and leaves.
season() {
    deliver 2023-05-01T08:00 mon 1,north 2,east
    deliver 2023-05-02T09:00 tue 3,west 1,south
    deliver 2023-05-03T10:00 wed 1,south 2,east
}

# ask SQL: [Name] stands for "Name", since PostgreSQL needs a name with capitals quoted.
ask() {
    try varve query --format csv "${1//[][]/\"}"
    expect_status 0
    output=$(sed -e 1d -e 's/ 00:00:00//g' <<<"$output")
}

@test "yres marks new and changed rows, and its times tile even by day" {
    model "styles: [yres]" "grain: day" "hash: sha512"
    season
    ask "SELECT id, [ETL_Date], [ETL_EndDate], [Delta], [IsCurrent] FROM his.boat_yres ORDER BY 1, 2"
    expect_rows "1,2023-05-01 08:00:00,2023-05-02 09:00:00,N,0" \
        "1,2023-05-02 09:00:00,2999-01-01,D,1" \
        "2,2023-05-01 08:00:00,2023-05-02 09:00:00,N,0" \
        "2,2023-05-03 10:00:00,2999-01-01,N,1" \
        "3,2023-05-02 09:00:00,2023-05-03 10:00:00,N,0"
    ask "SELECT count(DISTINCT [boat_RowID]), count(DISTINCT [KeyHash]), count(DISTINCT [RowHash])
         FROM his.boat_yres"
    expect_rows 5,3,4
    ask "SELECT [KeyHash] FROM his.boat_yres LIMIT 1"
    expect_equal "${#output}" 128
}

@test "wherescape starts at year 1 and ends a microsecond early" {
    model "styles: [wherescape]"
    season
    ask "SELECT dss_load_datetime, dss_sequence_no, dss_record_source, dss_start_datetime,
         dss_end_datetime, dss_current_flag, dss_version,
         (SELECT load_id FROM varve_meta.loads WHERE loaded_at = dss_create_datetime),
         (SELECT load_id FROM varve_meta.loads WHERE loaded_at = dss_update_datetime)
         FROM his.boat_wherescape WHERE id = '1' ORDER BY 1"
    expect_rows "2023-05-01 08:00:00,1,mon,0001-01-01,2023-05-02 08:59:59.999999,N,1,1,2" \
        "2023-05-02 09:00:00,2,tue,2023-05-02 09:00:00,9999-12-31,Y,2,2,2"
}

@test "vault makes a removal a row, and later loads only add rows" {
    model "styles: [vault]"
    season
    ask "SELECT berth, [FlexRowEffectiveFromDate], [FlexRowRecordSource], [FlexRowIsDeleted]
         FROM his.boat_vault WHERE id = '2' ORDER BY 2"
    expect_rows "east,2023-05-01 08:00:00,mon,false" "east,2023-05-02 09:00:00,tue,true" \
        "east,2023-05-03 10:00:00,wed,false"
    varve history boat --style vault --format csv | sort >before
    deliver 2023-05-04T10:00 thu 1,north 3,west
    varve history boat --style vault --format csv | sort >after
    expect_equal "$(comm -23 before after)" ""
    expect_equal "$(comm -13 before after | wc -l)" 3
    ask "SELECT count(*) FROM his.boat_vault JOIN his.boat_keys ON _key_hash = [boat_SK]"
    expect_rows 10
}

@test "rows with their own times keep them, and repeats collapse" {
    model "styles: [vault, yres]" "mode: delta" "time_column: seen" \
        "delete_marker: {column: op, values: [D]}"
    write_lines a.csv id,berth,seen,op 1,north,2023-05-01,U 1,north,2023-05-02,U \
        1,south,2023-05-03,U 1,north,2023-05-04,U
    write_lines b.csv id,berth,seen,op 1,,2023-05-05,D
    varve load boat a.csv --source radar
    varve load boat b.csv --source harbour
    ask "SELECT berth, [FlexRowEffectiveFromDate], [FlexRowRecordSource] FROM his.boat_vault ORDER BY 2"
    expect_rows north,2023-05-01,radar south,2023-05-03,radar north,2023-05-04,radar \
        north,2023-05-05,harbour
    ask "SELECT [ETL_Date], [ETL_EndDate] FROM his.boat_yres ORDER BY 1"
    expect_rows 2023-05-01,2023-05-03 2023-05-03,2023-05-04 2023-05-04,2023-05-05
}

@test "a bragi tracker has dates, and T_latest keeps departed keys" {
    model "styles: [bragi]" "grain: day"
    season
    ask "SELECT * FROM his.boat_bragi WHERE id = '2' ORDER BY arc_version"
    expect_rows "2,east,2023-05-01,2023-05-02,2023-05-01,2023-05-02,N,1,2023-05-02 09:00:00" \
        "2,east,2023-05-01,,2023-05-03,2999-12-31,Y,2,2023-05-03 10:00:00"
    ask "SELECT id, arc_version, arc_current_flag FROM his.boat_latest ORDER BY 1"
    expect_rows 1,2,Y 2,2,Y 3,1,N
}

@test "bragi dates are in the table's time zone" {
    for zone in Asia/Tokyo CET +09:00 -09:30; do
        empty_warehouse
        model "styles: [bragi]" "time_zone: '$zone'"
        deliver 2023-05-01T00:10 early 1,north
        deliver 2023-05-02T23:50 late 1,south
        ask "SELECT arc_start_date, arc_end_date FROM his.boat_bragi ORDER BY 1"
        expect_rows 2023-05-01,2023-05-02 2023-05-02,2999-12-31
    done
}

@test "a traditional archive has one row per key and two columns" {
    model "mode: delta" "on_change: overwrite"
    season
    try varve history boat --style bragi --format csv
    expect_rows id,berth,arc_arrival_date,arc_update_time \
        "1,south,2023-05-01,2023-05-02 09:00:00" "2,east,2023-05-01,2023-05-01 08:00:00" \
        "3,west,2023-05-02,2023-05-02 09:00:00"
}

@test "dbt ids are unique, and survive a late delivery" {
    model "styles: [dbt]"
    season
    ask "SELECT dbt_scd_id FROM his.boat_dbt"
    sort -u <<<"$output" >before
    expect_equal "$(wc -l <before)" 5
    deliver 2023-04-30 sun 1,dock 2,dock
    ask "SELECT dbt_scd_id FROM his.boat_dbt WHERE berth <> 'dock' ORDER BY 1"
    expect_equal "$output" "$(cat before)"
}

@test "every style answers for one key as it did at an earlier load" {
    model "grain: day"
    deliver 2023-04-29T07:00 sat 1,dock 2,dock
    deliver 2023-05-05T07:00 fri 1,dock
    for style in yres wherescape vault bragi dbt; do
        varve history boat 2 --style "$style" --format csv >"$style.csv"
    done
    season
    for style in yres wherescape vault bragi dbt; do
        try varve history boat 2 --style "$style" --known-at 2 --format csv
        expect_rows "$(cat "$style.csv")"
        expect_stdout 2,dock
        refute_stdout 1,dock
    done
}

@test "a load adds a style, and only apply renames or removes one" {
    model
    deliver 2023-05-01 mon 1,north
    model "styles: [dbt, bragi]"
    deliver 2023-05-02 tue 1,south
    ask "SELECT count(*) FROM his.boat_dbt, his.boat_latest"
    expect_rows 2
    model "styles: {dbt: {dbt_valid_to: until}}"
    try varve load boat boats.csv
    expect_status 2
    expect_stderr styles "varve apply"
    varve apply
    ask "SELECT until FROM his.boat_dbt WHERE berth = 'north'"
    expect_rows 2023-05-02
    ask "SELECT count(*) FROM information_schema.tables
         WHERE table_name IN ('boat_bragi', 'boat_latest')"
    expect_rows 0
    varve model >applied.yml
    try varve load boat boats.csv --model applied.yml
    expect_status 0
}

@test "a business column with a style column's name is refused until that is renamed" {
    write_lines a.csv id,delta 1,5
    model "styles: [yres]"
    try_unwritten varve load boat a.csv
    expect_stderr '"Delta"' "business column" hint:
    model
    varve load boat a.csv
    try varve history boat --style yres
    expect_status 2
    expect_stderr '"Delta"'
    model "styles: {yres: {Delta: Kind}}"
    varve apply
    ask "SELECT delta, [Kind] FROM his.boat_yres"
    expect_rows 5,N
}

@test "mistakes in styles are refused with their line" {
    model "styles: [valut]"
    try varve apply
    expect_status 2
    expect_stderr varve.yml 4 "did you mean vault"
    model "styles: {dbt: {valid_to: until}}"
    try varve apply
    expect_stderr '"valid_to"' dbt_valid_to
    model "styles: {dbt: {dbt_valid_to: dbt_scd_id}}"
    try varve apply
    expect_stderr "another column"
}

@test "wherescape counts each batch's rows from 1" {
    model "styles: [wherescape]" "mode: delta" "batch_column: sent"
    write_lines a.csv id,berth,sent 1,north,2023-05-01 2,east,2023-05-01 \
        2,east,2023-05-02 1,south,2023-05-02
    varve load boat a.csv
    ask "SELECT berth, dss_sequence_no FROM his.boat_wherescape ORDER BY 1"
    expect_rows east,2 north,1 south,2
}
