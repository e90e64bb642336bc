#!/usr/bin/env bats
# The options for Yres, WhereScape, a data vault and Bragi.

load ../../helpers
load styles

LISTED="styles: {yres: {surrogate_keys: true}}"

expect_surrogates() {
    expect_answer "SELECT [TableName], [intKey], replace([jsonKey], chr(34), '')
                   FROM [LoadManagement].[SurrogateKeys] ORDER BY 1, 2" "$@"
}

yres_history() {
    write_lines history.csv id,v,ETL_Date,ETL_EndDate Ada,a,2024-01-01,2999-01-01 Bob,b,2024-01-01,2999-01-01
}

@test "SurrogateKeys keeps imported intKeys, and follows its tables" {
    model "t: {key: [id], $LISTED}" "w: {key: [id], schema: other, $LISTED}"
    yres_history
    write_lines keys.csv intKey,hashKey,jsonKey,TableName '70,0x1,"[{""ID"":""Ada""}]",T' \
        '90,0x2,"{""id"":""Wiped""}",t' '70,0x3,"{""no"":1}",elsewhere'
    try varve import t history.csv --style yres --surrogate-keys keys.csv
    expect_stderr "1 key without an intKey"
    load_days w "id 5"
    write_lines all.csv id,v Cy,c Wiped,w
    varve load t all.csv --mode overwrite --yes --at 2024-01-02
    expect_surrogates "t,70,{id:Ada}" "t,90,{id:Wiped}" "t,91,{id:Bob}" "t,92,{id:Cy}" "w,1,{id:5}"
    expect_answer "SELECT v FROM his.t_yres JOIN [LoadManagement].[SurrogateKeys] ON [hashKey] = [KeyHash] ORDER BY 1" c w
    varve erase t Ada --yes
    varve rebuild t --yes
    model "u: {key: [id], $LISTED}" "w: {key: [id], schema: other, columns: {id: {type: integer}}, $LISTED}"
    varve rename t u
    varve apply
    expect_answer "SELECT [jsonKey] FROM [LoadManagement].[SurrogateKeys] WHERE [TableName] = 'w'" '"{""id"":5}"'
    model "u: {key: [id], $LISTED}"
    varve drop w --yes
    use_copy
    expect_surrogates "u,90,{id:Wiped}" "u,91,{id:Bob}" "u,92,{id:Cy}"
    varve verify
    model "u: {key: [id]}"
    varve apply
    expect_query "SELECT count(*) FROM information_schema.tables WHERE table_name = 'SurrogateKeys'" 0
}

@test "intKeys are found by typed keys, and doubtful ones refuse the import" {
    model "t: {key: [n, a.day], columns: {n: {type: integer}, a.day: {type: date}}}"
    write_lines history.csv n,a.day,ETL_Date,ETL_EndDate 07,2024-02-03,2024-01-01,
    write_lines keys.csv 'intKey;jsonKey' '1;{"a_day":"2024-02-03","n":1}' '1;{"a_day":"2024-02-03","n":2}' \
        '2;{"a_day":null,"n":3}' '3;{"a_day":null,"n":"3"}' '-1;{"a_day":null,"n":4}' '4;{"n":5}' \
        '5;{"a_day":null,"n":6.5}' '6;broken'
    try_refused varve import t history.csv --style yres --surrogate-keys keys.csv
    expect_stderr "8 bad rows" "line 2: another row has this intKey" "line 5: another row has this jsonKey" \
        "line 6: intKey -1" 'line 7: jsonKey {"n":5} is no value of the key n, a.day'
    write_lines keys.csv 'intKey;jsonKey;TableName' '8;{"a_day":"2024-02-03","n":7};other'
    try_refused varve import t history.csv --style yres --surrogate-keys keys.csv
    expect_stderr "no row for the table t"
    sed -i s/other/t/ keys.csv
    varve import t history.csv --style yres --surrogate-keys keys.csv
    expect_query "SELECT n, _key_id FROM his.t" 7,8
    varve undo t
    sed -i s/^8/9/ keys.csv
    try_refused varve import t history.csv --style yres --surrogate-keys keys.csv
    expect_stderr "an undone load" "varve drop"
}

@test "intKeys with wide gaps make no huge cache" {
    model "t: {key: [id]}"
    yres_history
    write_lines keys.csv 'intKey;jsonKey' '1;{"id":"Ada"}' '20000000;{"id":"Bob"}'
    varve import t history.csv --style yres --surrogate-keys keys.csv
    FIRST_DAY=2 load_days t "id,v Ada,c Bob,b Cy,$(printf %01200000d 0)"
    expect_query "SELECT id, _key_id FROM his.t WHERE _is_current ORDER BY id" Ada,1 Bob,20000000 Cy,20000001
    expect_equal "$(find "$BATS_TEST_TMPDIR" -name '*.cache' -size +1M)" ""
}

@test "_RowID starts again after an overwrite" {
    model "t: {key: [id], styles: {yres: {restart_row_ids: true}}}"
    load_days t "id,v 1,a 2,b" "id,v 1,c 2,b"
    expect_answer "SELECT [t_RowID] FROM his.t_yres ORDER BY 1" 1 2 3
    varve load t t-1.csv --mode overwrite --yes --at 2024-01-03
    varve load t t-2.csv --at 2024-01-04
    expect_answer "SELECT [t_RowID], v FROM his.t_yres ORDER BY 1" 1,a 2,b 3,c
    expect_query "SELECT min(_row_id) FROM his.t" 4
}

@test "record_source: full has a file's folders, and sync still knows the file" {
    model "t: {key: [id], mode: delta, record_source: full, source: {files: 'crm/*/t_*.csv', at: name}}"
    mkdir -p crm/north shop/old
    write_lines crm/north/t_2024-01-01.csv id 1
    write_lines shop/old/a.csv id 2
    write_lines shop/b.csv id 3
    tar -C shop -cf shop/all.tar old/a.csv
    varve sync
    (cd shop && varve sync --model ../varve.yml --db "${VARVE_DB:-../warehouse.duckdb}")
    varve load t ./shop/b.csv shop/all.tar --at 2024-01-02
    expect_query "SELECT _source FROM his.t ORDER BY id" crm/north/t_2024-01-01.csv shop/all.tar/old/a.csv shop/b.csv
    expect_query "SELECT count(*) FROM varve_meta.loads" 2
}

expect_satellite_is_right() {
    expect_equal "$(varve query "SELECT $2 FROM his.$1_vault" --format csv | sed 1d | sort)" \
        "$(varve history "$1" --style vault --format csv | sed 1d | sort)"
}

@test "a persisted satellite is right after a late file, an undo, an erasure and the repairs" {
    local settings="key: [id], styles: {vault: {persist: true}}"
    model "t: {$settings}"
    load_days t "id,v 1,a Quixote,b 3,"
    FIRST_DAY=4 load_days t "id,v 1,c 3,"
    expect_query "SELECT table_type FROM information_schema.tables WHERE table_name = 't_vault'" "BASE TABLE"
    FIRST_DAY=2 load_days t "id,v 1,c"
    expect_satellite_is_right t '*'
    varve undo t
    expect_satellite_is_right t '*'
    varve erase t Quixote --yes
    refute_stored Quixote
    varve prune t --before 2024-01-05 --yes
    expect_satellite_is_right t '*'
    model "u: {$settings, columns: {v: {on_change: ignore}}}"
    varve rename t u
    varve apply
    expect_satellite_is_right u '*'
    varve rebuild u --yes
    use_copy
    expect_satellite_is_right u '*'
    model "u: {key: [id], styles: [vault], columns: {v: {on_change: ignore}}}"
    varve apply
    expect_query "SELECT table_type FROM information_schema.tables WHERE table_name = 'u_vault'" VIEW
}

@test "loads in time order only add to a persisted satellite, also with a new column" {
    only_on duckdb postgres "Trino replaces a persisted table whole"
    model "t: {key: [id], styles: {vault: {persist: true}}}"
    load_days t "id,v 1,a 2,"
    engine_sql "ALTER TABLE his.t_vault ADD COLUMN mark INTEGER" "UPDATE his.t_vault SET mark = 1"
    FIRST_DAY=2 load_days t "id,v 1,b" "id,v,w 1,b,x 2,,"
    expect_answer "SELECT id, v, w, [FlexRowIsDeleted], mark FROM his.t_vault ORDER BY id, [FlexRowEffectiveFromDate]" \
        1,a,,false,1 1,b,,false, 1,b,x,false, 2,,,false,1 2,,,true, 2,,,false,
    varve undo t
    expect_satellite_is_right t '*'
}

@test "Bragi's helpers follow the table" {
    only_on duckdb postgres "Trino has no table functions"
    model "t: {key: [id], styles: {bragi: {helpers: true}}}"
    load_days t "id,v 1,a" "id,v,w 1,b,c"
    expect_answer "SELECT * FROM his.[getPointInTime_t]('2024-01-01')" 1,a,
    model "u: {key: [id], styles: {bragi: {helpers: true}}}"
    varve rename t u
    printf '%s\n' "views: {moved: {persist: true, sql: \"SELECT _change, v FROM his.\\\"getChanges_u\\\"('2024-01-01', '2024-02-01')\"}}" >>varve.yml
    varve apply
    FIRST_DAY=3 load_days u "id,v,w 1,d,c"
    expect_query "SELECT * FROM exposed.moved" changed,d
    model "u: {key: [id], styles: [bragi]}"
    echo "views: {moved: null}" >>varve.yml
    varve apply
    for table in t u; do
        try varve query "SELECT * FROM his.\"getPointInTime_$table\"('2024-01-01')"
        expect_stderr "does not exist"
    done
}

@test "a table that appends has neither surrogate keys nor a satellite" {
    local option
    for option in "yres surrogate_keys" "vault persist"; do
        model "t: {key: [id], mode: append, styles: {${option% *}: {${option#* }: true}}}"
        try varve apply
        expect_status 2
        expect_stderr "${option#* }" "mode: append" hint:
    done
}
