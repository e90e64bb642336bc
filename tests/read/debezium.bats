#!/usr/bin/env bats
# Debezium's events: their forms, their schemas, and those that cannot be decoded.

load ../helpers

setup() {
    common_setup
    write_lines varve.yml "tables: {t: {key: [id], read: {envelope: debezium}}}"
}

# event OP DAY BEFORE AFTER [TABLE]
event() {
    printf '{"before":%s,"after":%s,"source":{"ts_ms":%d,"table":"%s"},"op":"%s","ts_ms":1}\n' \
        "$3" "$4" $((1704067200000 + ($2 - 1) * 86400000)) "${5-t}" "$1"
}

# wrap FIELD...: gives each event on standard input a schema with the key id and these fields.
wrap() {
    local fields
    fields=$(printf ',%s' '{"field":"id","type":"int32"}' "$@")
    sed "s|.*|{\"schema\":{\"type\":\"struct\",\"fields\":[{\"field\":\"after\",\"fields\":[${fields:1}]}]},\"payload\":&}|"
}

story() {
    event r 1 null '{"id":1,"v":"a"}'
    event c 1 null '{"id":2,"v":"b"}'
    event u 2 null '{"id":1,"v":"lost"}'
    event u 2 null '{"id":1,"v":"c"}'
    event d 3 '{"id":2,"v":null}' null
    echo null
    event u 4 '{"id":1,"v":"c"}' '{"id":3,"v":"c"}'
    event c 5 null '{"id":4,"v":"lost"}'
    event t 5 null null
    event c 5 null '{"id":5,"v":"d"}'
}

@test "each form of a file gives the same history" {
    story >lines.jsonl
    story | wrap '{"field":"v","type":"string"}' >wrapped.json
    story | python3 -m json.tool --json-lines >indented.json
    story | paste -sd, | sed 's/.*/[&]/' >array.json
    story | sed '1s/^/\xEF\xBB\xBF/; s/$/\r/' | gzip >windows.txt.gz
    for file in lines.jsonl wrapped.json indented.json array.json windows.txt.gz; do
        empty_warehouse
        varve load t "$file"
        expect_versions 1,a,1,2 1,c,2,4 2,b,1,3 3,c,4,5 5,d,5,
        varve verify
    done
}

@test "a file of events adds nothing when it comes again" {
    story >a.jsonl
    varve load t a.jsonl
    try_unwritten varve load t a.jsonl
    expect_status 0
}

@test "a late event ends at a truncation, and an undo takes that back" {
    { event c 1 null '{"id":1,"v":"a"}' && event t 5 null null; } >a.jsonl
    event c 3 null '{"id":2,"v":"b"}' >late.jsonl
    event t 4 null null >wrong.jsonl
    for file in a late wrong; do varve load t $file.jsonl; done
    expect_versions 1,a,1,4 2,b,3,4
    varve undo t
    expect_versions 1,a,1,5 2,b,3,5
}

@test "a schema tells the types, and how values are encoded" {
    event c 1 null '{"id":1,"day":-1,"ms":1529507596945,"us":1529507596945104,"clock":47100250000,
        "zoned":"2018-06-20T15:13:16.5+02:00","price":"/tQ=","any":{"scale":3,"value":"BdA="},"bytes":"AP8=",
        "doc":"{\"b\": 1}"}' | tr -d '\n' | wrap \
        '{"field":"day","type":"int32","name":"io.debezium.time.Date"}' \
        '{"field":"ms","type":"int64","name":"io.debezium.time.Timestamp"}' \
        '{"field":"us","type":"int64","name":"io.debezium.time.MicroTimestamp"}' \
        '{"field":"clock","type":"int64","name":"io.debezium.time.MicroTime"}' \
        '{"field":"zoned","type":"string","name":"io.debezium.time.ZonedTimestamp"}' \
        '{"field":"price","type":"bytes","name":"org.apache.kafka.connect.data.Decimal",'\
'"parameters":{"scale":"2","connect.decimal.precision":"9"}}' \
        '{"field":"any","type":"struct","name":"io.debezium.data.VariableScaleDecimal"}' \
        '{"field":"bytes","type":"bytes"}' '{"field":"doc","type":"string","name":"io.debezium.data.Json"}' >a.json
    varve load t a.json
    expect_query "SELECT day, ms, us, zoned FROM his.t" \
        "1969-12-31,2018-06-20 15:13:16.945,2018-06-20 15:13:16.945104,2018-06-20 13:13:16.5"
    expect_query "SELECT clock, price, typeof(price), \"any\", hex(bytes), doc ->> 'b' FROM his.t" \
        '13:05:00.25,-3.00,"DECIMAL(9,2)",1.488,00FF,1'
}

@test "without a schema, the model tells them" {
    write_lines varve.yml "tables: {t: {key: [id], read: {envelope: debezium}," \
        "  columns: {day: {type: date}, us: {type: timestamp, format: epoch_us}}}}"
    event c 1 null '{"id":1,"day":19724,"us":1529507596945104}' >a.jsonl
    varve load t a.jsonl
    expect_query "SELECT day, us FROM his.t" "2024-01-02,2018-06-20 15:13:16.945104"
}

@test "the placeholder is filled in any type, also across a change of key" {
    local same=__debezium_unavailable_value
    local fields=('{"field":"v","type":"string"}' '{"field":"bytes","type":"bytes"}' '{"field":"tags","type":"array"}')
    event c 1 null '{"id":1,"v":"a","bytes":"AP8=","tags":["x"]}' | wrap "${fields[@]}" >a.json
    event u 2 '{"id":1}' "{\"id\":2,\"v\":\"$same\",\"bytes\":\"$(printf %s $same | base64)\",\"tags\":[\"$same\"]}" |
        wrap "${fields[@]}" >b.json
    varve load t a.json
    varve load t b.json
    expect_query "SELECT id, v, hex(bytes), tags ->> 0 FROM his.t_current" 2,a,00FF,x
}

@test "an event that cannot be decoded is a bad row, with its line" {
    {
        event c 1 null '{"id":1,"v":"a"}'
        event m 1 null null
        event c 1 null null
        echo '{"op":"c","after":{"id":2}}'
        echo '{"op":"c","after":{"id":'
        echo '{"id":3,"v":"plain"}'
        event c 1 null '{"id":4,"w":"no base64"}' | wrap '{"field":"w","type":"bytes"}'
        event d 2 '{"v":"a"}' null
    } >a.jsonl
    try_refused varve load t a.jsonl
    expect_stderr "line 2" 'its op is "m"'
    varve load t a.jsonl --bad-rows reject
    try varve query "SELECT _line, _reason FROM his.t_errors ORDER BY 1" --format csv
    expect_equal "$(cut -d, -f1 <<<"$output" | xargs)" "_line 2 3 4 5 6 7 8"
    expect_stdout "no row in" "no time in source.ts_ms" "it has no op" "is not base64"
    expect_query "SELECT id FROM his.t_current" 1
}

@test "the events of two tables, a plain extract and a misfit setting are refused" {
    { event c 1 null '{"id":1,"v":"a"}' && event c 1 null '{"id":1,"w":"b"}' other; } >mixed.jsonl
    try_refused varve load t mixed.jsonl
    expect_stderr "line 2" other
    write_lines plain.csv id,v 1,a
    try_refused varve load t plain.csv
    expect_stderr "--envelope none"
    echo '{"id":1,"v":"a"}' >plain.jsonl
    try_refused varve load t plain.jsonl
    expect_stderr "line 1" "it has no op" "--envelope none"
    try_unwritten varve load t mixed.jsonl --time-column v
    expect_status 2
    varve load t plain.csv --envelope none --at 2024-01-01
    event u 2 null '{"id":1,"v":"b"}' >a.jsonl
    varve load t a.jsonl
    expect_versions 1,a,1,2 1,b,2,
}
