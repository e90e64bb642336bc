#!/usr/bin/env bats
# Text files whose layout `read` states. Each is read with the sieve and without.

load ../helpers

# save FILE TEXT: TEXT has printf's escapes.
save() {
    printf '%b' "$2" >"$1"
}

# model READ [COLUMNS]
model() {
    echo "tables: {t: {key: [id], read: $1, columns: {${2-}}}}" >varve.yml
}

# expect_read TEXT LINE...: the file's rows, each with its own line first, are these. The second
# day's load has the cache of another file, and so finds them through the sieve.
expect_read() {
    save a.txt "$1"
    rm -rf warehouse.duckdb*
    varve load t a.txt --at 2024-01-01 --no-cache
    expect_query "SELECT _line, COLUMNS('^[^_]') FROM his.t ORDER BY _line" "${@:2}"
    rm -rf warehouse.duckdb*
    VARVE_SIEVE=7 varve load t a.txt --at 2024-01-01
    VARVE_SIEVE=7 VARVE_TRACE=1 try varve load t a.txt --at 2024-01-02
    expect_stderr "sieve/unticked"
    expect_query "SELECT count(*), count(_valid_to) FROM his.t" "$(($# - 1)),0"
}

@test "header: 0 and names read a file without a header" {
    model "{header: 0, names: [id, v]}"
    expect_read '1,Ann\n2,Bo\n' 1,1,Ann 2,2,Bo
    expect_read '\xef\xbb\xbf1;"Ann, A";;\r\n\r\n2;Bo;;\r\n' '1,1,"Ann, A"' 3,2,Bo
    expect_read '1|Ann|\n2|Bo|\n' 1,1,Ann 2,2,Bo
    expect_read 'ID,V\n1,Ann\n2,Bo\n' 2,1,Ann 3,2,Bo
    : >empty.txt
    try_refused varve load t empty.txt
    expect_stderr "has no rows" --max-deletes
    save a.txt 'Report\n1,Ann\n2,Bo\n'
    try_refused varve load t a.txt
    expect_stderr "line 1" "\`names\` lists 2" skip_rows
    varve load t a.txt --skip-rows 1
    save a.txt ',Report\n1,Ann\n2,Bo\n'
    try_refused varve load t a.txt
    expect_stderr "line 1" skip_rows
}

@test "names take the place of a header's, and must be as many" {
    model "{names: [id, 'v, w']}"
    expect_read 'id,id\n1,Ann\n2,Bo\n' 2,1,Ann 3,2,Bo
    expect_read ',name\n1,Ann\n' 2,1,Ann
    save a.txt 'a,b,c\n1,Ann,x\n'
    try_refused varve load t a.txt
    expect_stderr "it has 3 columns, but \`names\` lists 2"
    save a.txt '"v, w",id\nAnn,1\n'
    try varve load t a.txt --dry-run
    expect_stderr "line 1: the header has \"v, w\" as column 1"
    rm varve.yml
    save a.txt 'id,id\n1,Ann\n'
    try_refused varve load u a.txt --key id
    expect_stderr --names
    varve load u a.txt --key id --names 'id, "v, ""w"""'
    try varve show u --format csv
    expect_rows 'id,"v, ""w"""' 1,Ann
}

@test "a header of several rows gives each column its lowest name, and more only where that repeats" {
    model "{header: 3}"
    expect_read 'Sales by shop\n,2024,,,,\nid,Q1,,Q2,,note\n,sales,cost,sales,units,\n1,a,b,c,d,e\n' 5,1,a,b,c,d,e
    try varve show t --format csv
    expect_stdout "id,Q1 sales,cost,Q2 sales,units,note"
    model "{header: 2}"
    expect_read 'Title,\n,\nid,Person\n,v\n1,Ann\nid,Person\n,v\n2,Bo\n' 5,1,Ann 8,2,Bo
    save a.txt 'id,v\n'
    try_refused varve load t a.txt
    expect_stderr "ends within its header"
}

@test "widths count characters, and drop the padding" {
    model "{widths: [3, 6, 2]}"
    expect_read 'id v     w\n-- ----- --\n1  Åse Ø x\n 2    Bo\n3  "a,b" "\n' "3,1,Åse Ø,x" 4,2,Bo, '5,3,"""a,b""",""""'
    for line in '4  Cy    xyz\n' '4  Cy\tx\n' '4  C'; do
        save a.txt "id v     w\n$line"
        try_refused varve load t a.txt --mode delta
        expect_stderr "line 2" widths
    done
    rm varve.yml
    save a.txt 'id  v\n1   Ann\n'
    try_refused varve load u a.txt --key id
    expect_stderr --widths
}

@test "skip_footer counts the last lines that are not blank, whatever they hold" {
    model "{skip_footer: 2}"
    expect_read 'id,v\n1,Ann\n2,Bo\n\nTotal,2\n,\n"Source: 5\x27 books\n\n,,\n' 2,1,Ann 3,2,Bo
    expect_read 'id,v\r1,Ann\rTotal,1\rEnd\x1a' 2,1,Ann
    save a.txt 'id,v\n1,Ann\n2,Bo\n3,Cy\n'
    try varve load t a.txt
    expect_stderr "line 3: the footer that was skipped starts with a row that looks like data"
    save a.txt 'id,v\n1,Ann\n'
    try_refused varve load t a.txt
    expect_stderr "too few lines" skip_footer
}

@test "a trailer must be there, and its count must be right" {
    model "{trailer: '^TRL\\|([\\d,]+)\$'}"
    expect_read 'id,v\n1,Ann\nid,v\n2,Bo\nTRL|0002' 2,1,Ann 4,2,Bo
    expect_read 'id;v\n1;Ann\n2;Bo\n"TRL|2";\n;\n' 2,1,Ann 3,2,Bo
    for flag in --no-cache --dry-run; do
        save a.txt 'id;v\n1;Ann\n2;Bo\nTRL|1,002\n'
        VARVE_SIEVE=7 try_refused varve load t a.txt $flag
        expect_stderr "has 2 rows, but its trailer counts 1002"
    done
    save a.txt 'id,v\n1,Ann\n\n2,Bo\n'
    try_refused varve load t a.txt
    expect_stderr 'line 4: the last line, "2,Bo", does not match the trailer'
    varve load t a.txt --trailer none
    model "{trailer: END, skip_footer: 2}"
    expect_read 'id,v\n1,Ann\nTotal,1\nEND\n' 2,1,Ann
}

@test "an escape makes text of a quote, a separator, a line end and itself, within quotes" {
    save a.txt 'id,v\n1,"say \\"hi\\""\n'
    try_refused varve load t a.txt --key id
    expect_stderr "--escape '\\'"
    model "{escape: '\\'}"
    expect_read 'id,v\n1,"say \\"hi\\""\n2,"C:\\dir\\\\"\n3,"a\\,b""c"\n4,\\\\x\n5,"5\\""\n' \
        '2,1,"say ""hi"""' "3,2,C:\\dir\\" '4,3,"a,b""c"' '5,4,\\x' '6,5,"5"""'
}

@test "trim drops the spaces around cells, quoted or not" {
    save a.txt 'id,v\n1, "a, b"\n'
    try_refused varve load t a.txt --key id
    expect_stderr --trim
    model "{trim: true}"
    expect_read 'id , v\n 1 , "a, b" \n2,\t" Bo "\n3,   \n' '2,1,"a, b"' 3,2,Bo 4,3,
}

@test "nulls hold for every column, unless it has its own" {
    save a.txt 'id,v,n,land\n1,\\N,\\N,NA\n'
    model "{}" "n: {type: integer}"
    try_refused varve load t a.txt
    expect_stderr "--nulls '\\N'"
    model "{nulls: ['\\N', NULL, NA]}" "n: {type: integer, nulls: [-1, '1,000']}, land: {nulls: []}"
    expect_read 'id,v,n,land\n1,\\N, -1 ,NA\n2,"NULL","1,000",NO\n3,null,2,\n' 2,1,,,NA 3,2,,,NO 4,3,null,2,
    save a.txt 'id,v,n,land\nNA,a,1,NO\n'
    try_refused varve load t a.txt
    expect_stderr "the key is empty"
}

@test "a new layout gives the same bytes another meaning, also to the sieve" {
    export VARVE_SIEVE=7
    save a.txt 'id,v\n1,NA\n2, b\n3,"\\\\"\n'
    day=0
    for read in '{}' '{nulls: NA}' '{nulls: NA, trim: true}' "{nulls: NA, trim: true, escape: '\\'}"; do
        model "$read"
        varve load t a.txt --at 2024-01-0$((++day))
    done
    expect_versions 1,NA,1,2 1,,2, "2, b,1,3" 2,b,3, "3,\\\\,1,4" "3,\\,4,"
}

@test "times are cut to the microsecond only on request, and may count from 1970" {
    local columns="a: {type: timestamp}, b: {type: timestamp, format: epoch_s}, c: {type: date, format: epoch_ms}"
    save a.txt 'id,a,b,c\n1,2024-08-17T20:46:48.3386179+02:00,-0.0000005,86400000\n'
    model "{}" "$columns"
    try_refused varve load t a.txt
    expect_stderr "digits below the microsecond" "--finer-times cut"
    model "{finer_times: cut}" "$columns"
    expect_read "$(cat a.txt)\n2,\"17.08.2024 20:46:48,9999999\",2024-01-02 03:04,2024-01-02\n" \
        "2,1,2024-08-17 18:46:48.338617,1969-12-31 23:59:59.999999,1970-01-02" \
        "3,2,2024-08-17 20:46:48.999999,2024-01-02 03:04:00,2024-01-02"
    for row in '1704067200000,,' ',1704067200000,' ',1.70407E+11,' ',,1000' ',soon,'; do
        save a.txt "id,a,b,c\n1,$row\n"
        try_refused varve load t a.txt
        expect_stderr "line 2"
    done
    save a.txt 'id,a,b,c\n1,1704067200000,,\n'
    try_refused varve load t a.txt
    expect_stderr "format: epoch_ms"
}

@test "a mistake in read names its line, or its flag" {
    save a.txt 'id,v\n1,Ann\n'
    for read in '{header: 0}' '{header: no}' '{header: 99}' '{widths: [2, 0]}' '{names: [a, A]}' '{trailer: (}' \
        '{separator: ab}' '{trim: 1}' '{finer_times: round}' '{skip-footer: 1}' '{names: [a], widths: [1, 2]}' '[]'; do
        printf 'tables:\n  t:\n    read: %s\n' "$read" >varve.yml
        try_unwritten varve load t a.txt
        expect_status 2
        expect_stderr "varve.yml, line 3" "hint:"
    done
    rm varve.yml
    for flag in --header=0 --widths=x '--names="a' '--trailer=(' --escape=ab '--escape=,'; do
        try_unwritten varve load t a.txt "$flag"
        expect_status 2
        expect_stderr "hint:"
    done
}
