#!/usr/bin/env bats
# What `read`, `from` and `nulls` mean for a history, and the warning of lost leading zeros.
# shellcheck disable=SC2030,SC2031  # each test sets VARVE_SIEVE for itself

load ../../helpers

model() {
    write_lines varve.yml "tables:" "  t: {$1}"
}

# deliver DAY LINE...
deliver() {
    write_lines day.csv "${@:2}" && varve load t day.csv --at "2024-01-0$1"
}

# expect_load repeated|written ARGUMENT...
expect_load() {
    try varve load t "${@:2}"
    expect_status 0
    if [[ $1 == repeated ]]; then expect_stderr "loaded before"; else refute_stderr "loaded before"; fi
}

@test "another layout needs no apply, and makes the same bytes a new delivery, but not in a series" {
    model "key: [id]"
    write_lines 2024-01-01.csv id,v 1,NA "2, b"
    expect_load written 2024-01-01.csv --at name
    model "key: [id], read: {nulls: [NA], trim: true}"
    expect_load repeated 2024-01-01.csv --at name
    expect_versions 1,NA,1, "2, b,1,"
    expect_load written 2024-01-01.csv --at 2024-01-01
    expect_versions 1,,1, 2,b,1,

    rm varve.yml
    expect_load repeated 2024-01-01.csv --at 2024-01-01
    expect_load written 2024-01-01.csv --at 2024-01-02 --nulls b
    expect_load written 2024-01-01.csv --at 2024-01-03
    expect_versions 1,,1,2 1,NA,2,3 1,,3, 2,b,1,2 2,,2,3 2,b,3,
    varve verify
}

@test "a column's path and nulls change without apply, and hold without varve.yml" {
    write_lines 1.jsonl '{"id": 1, "p": {"a": "x", "b": "y"}}' '{"id": 2, "p": {"a": "-", "b": "-"}}'
    model "key: [id], columns: {v: {from: p.a}, p: {retired: true}}"
    expect_load written 1.jsonl --at 2024-01-01
    model "key: [id], columns: {v: {from: p.b}, p: {retired: true}}"
    expect_load written 1.jsonl --at 2024-01-01
    model "key: [id], columns: {v: {from: p.b, nulls: ['-']}, p: {retired: true}}"
    expect_load written 1.jsonl --at 2024-01-01
    rm varve.yml
    expect_load repeated 1.jsonl --at 2024-01-01
    expect_load written 1.jsonl --at 2024-01-02
    expect_versions 1,y,1, 2,,1,
}

@test "the printed model reads back as the same layout" {
    cat >varve.yml <<'END'
tables:
  t:
    key: [id]
    read: {header: 0, names: [id, v, 'a,b'], separator: tab, quote: "'", escape: '\', encoding: latin1,
           trailer: '^T,(\d+)$', nulls: ['\N', '', NULL, 'x,y', ' ', ~, "it's"], finer_times: cut}
    columns: {'a,b': {nulls: []}}
END
    printf '%s\t%s\t%s\n' 1 '\N' '\N' 2 x,y NULL 3 x '~' >day.txt
    echo T,3 >>day.txt
    expect_load written day.txt --at 2024-01-01
    expect_query 'SELECT id, v, "a,b" FROM his.t ORDER BY id' '1,,\N' 2,,NULL 3,x,~
    varve model >printed.yml
    mv printed.yml varve.yml
    try varve apply --dry-run --format csv
    expect_rows table,column,change
    expect_load repeated day.txt --at 2024-01-01
}

@test "the sieve does not pass over rows that now read otherwise" {
    export VARVE_SIEVE=64
    local settings day=0
    for settings in "read: {trim: false}" "read: {nulls: [NA]}" "read: {nulls: [NA], trim: true}" \
        "read: {nulls: [NA], trim: true}, columns: {v: {nulls: [c]}}"; do
        model "key: [id], $settings"
        deliver $((++day)) id,v 1,NA "2, b" 3,c 4,d 5,e 6,f
    done
    expect_versions 1,NA,1,2 1,,2,4 1,NA,4, "2, b,1,3" 2,b,3, 3,c,1,4 3,,4, 4,d,1, 5,e,1, 6,f,1,
}

@test "a query's rows are trimmed, emptied and read as times, and the layout of files is left aside" {
    model "key: [id], read: {nulls: [NA, '-1'], trim: true, header: 0, names: [x], skip_footer: 1},
        columns: {ms: {type: timestamp, format: epoch_ms}, fine: {type: timestamp}}"
    local query="SELECT * FROM (VALUES (' 1 ', ' NA', -1, 1704067200123, '2024-01-01 23:59:59.9999999'),
        ('2', ' b ', 5, NULL, NULL)) AS x (id, v, n, ms, fine)"
    try_refused varve load t --query "$query"
    expect_stderr "the query, line 1" "--finer-times cut"
    refute_stderr "the file"
    refute_stderr "skip_footer"
    refute_stderr ".sql"
    varve load t --query "$query" --finer-times cut
    expect_query "SELECT id, v, n, ms, fine FROM his.t ORDER BY id" \
        "1,,,2024-01-01 00:00:00.123,2024-01-01 23:59:59.999999" 2,b,5,,
}

@test "keys that differ from removed ones only by leading zeros are warned of, with the sieve and without" {
    local sieve same=("1,"{w,x,y,z}",a")
    model "key: [n, id], columns: {n: {type: integer}}"
    for sieve in 64 1000000; do
        export VARVE_SIEVE=$sieve
        empty_warehouse
        deliver 1 n,id,v "${same[@]}" 2,007,a 1,007,a 1,0,a 1,05,a 1,5,a
        try deliver 2 n,id,v "${same[@]}" 3,7,a 1,7,a 1,000,a 1,05,a 1,5,a
        expect_status 0
        expect_stderr 'day.csv, line 7: the key "7" differs from the removed "007" only by leading zeros' \
            "1 more" 'on column "id"'
        # 5 was a key of its own all along.
        try deliver 3 n,id,v "${same[@]}" 3,7,a 1,7,a 1,000,a 1,5,b 1,6,a
        expect_status 0
        refute_stderr "leading zeros"
    done
}
