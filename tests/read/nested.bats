#!/usr/bin/env bats
# Values of JSON and Parquet: taken from within others, read as NULL, or counted from 1970.

load ../helpers

write_parquet() {
    local library
    library=$(ldd "$(command -v varve)" | awk '/libduckdb/ { print $3 }')
    python3 "$PROJECT_ROOT/bench/duck.py" "$library" :memory: "COPY ($2) TO '$1' (FORMAT parquet)"
}

# model COLUMN...: of the table t, whose zone shows which times are taken for instants.
model() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    time_zone: Asia/Tokyo" "    columns:"
    printf '      %s\n' "$@" >>varve.yml
    varve apply
}

load_day() {
    varve load t "$1" --key id --at "2024-01-0$2T00:00:00Z" "${@:3}"
}

# load_json DAY TEXT FLAG...
load_json() {
    write_lines a.json "$2"
    load_day a.json "$1" "${@:3}"
}

# load_parquet DAY QUERY FLAG...
load_parquet() {
    write_parquet a.parquet "$2"
    load_day a.parquet "$1" "${@:3}"
}

expect_types() {
    expect_query "SELECT column_type FROM (DESCRIBE SELECT $1 FROM his.t)" "${@:2}"
}

expect_columns() {
    expect_query "SELECT column_name FROM (DESCRIBE his.t) WHERE column_name[1] <> '_' ORDER BY 1" "$@"
}

@test "from takes members and items of JSON, with their types, and keeps their source" {
    model "id: {from: p.id}" "n: {from: p.list.1}" "ok: {from: p.list.2.OK}" "o: {from: p.list.2}" \
        "v: {from: p.a.b}"
    load_json 1 '[{"p":{"x":{"id":9},"id":1,"list":["],",2.5,{"ok":true}],"a.b":"\u00e9"}}]'
    expect_query "SELECT id, n, ok, o, v, p ->> 'id' FROM his.t" '1,2.5,true,"{""ok"":true}",é,1'
    expect_types "id, n, ok" BIGINT DOUBLE BOOLEAN
}

@test "null, nothing or a plain value on the way is NULL" {
    model "v: {from: p.q.v}"
    load_json 1 '[{"id":1,"p":{"q":{"v":"a"}}},{"id":2,"p":{"q":null}},{"id":3,"p":{}},{"id":4},
        {"id":5,"p":{"q":7}}]'
    load_json 2 '[{"id":1,"p":null}]' --mode delta
    expect_versions 1,a,1,2 1,,2, 2,,1, 3,,1, 4,,1, 5,,1,
}

@test "a member that no row has any more is a missing column" {
    model "v: {from: p.v}"
    load_json 1 '[{"id":1,"p":{"v":"a"}}]'
    try_refused load_json 2 '[{"id":1,"p":{"renamed":"a"}}]'
    expect_stderr '"v"' missing
    try_refused load_parquet 2 "SELECT 1 AS id, {renamed: 'a'} AS p"
    expect_stderr '"v"' missing
}

@test "an item beyond the end of every list is NULL" {
    model "v: {from: tags.0}"
    load_json 1 '[{"id":1,"tags":["a"]}]'
    load_parquet 2 "SELECT 1 AS id, []::TEXT[] AS tags"
    load_json 3 '[{"id":1,"tags":[]}]'
    expect_versions 1,a,1,2 1,,2,
}

@test "a name twice on the way makes a bad row" {
    model "v: {from: p.v}" "p: {retired: true}"
    try_refused load_json 1 '[{"id":1,"p":{"v":"a","v":"b"}}]'
    expect_stderr twice
}

@test "GeoJSON: the path wins over the feature's own id, which another column can take" {
    local feature='{"id":"f1","properties":{"id":1},"geometry":{"coordinates":[4.9,52.4]}}'
    model "id: {from: properties.id}" "v: {from: geometry.coordinates.1}"
    try load_json 1 "{\"type\":\"FeatureCollection\",\"features\":[$feature]}"
    expect_stderr 'its own "id" is left out'
    expect_versions 1,52.4,1,
    model "id: {from: properties.id}" "v: {from: geometry.coordinates.1}" "feature: {from: id}"
    load_day a.json 2
    expect_query "SELECT id, feature FROM his.t WHERE _is_current" 1,f1
}

@test "the feature's own id does not stand in when the path is gone" {
    model "id: {from: properties.id}"
    load_json 1 '[{"id":7,"properties":{"id":1,"v":"a"}}]'
    try_refused load_json 2 '[{"id":7,"properties":{"v":"a"}}]' --mode delta
    try_refused load_parquet 2 "SELECT 7 AS id, {v: 'a'} AS properties" --mode delta
}

@test "a retired source is not stored, and its other members start no version" {
    model "v: {from: p.v}" "p: {retired: true}"
    load_json 1 '[{"id":1,"p":{"v":"a","noise":1}}]'
    load_json 2 '[{"id":1,"p":{"v":"a","noise":2}}]'
    load_parquet 3 "SELECT 1 AS id, {v: 'b', noise: 3} AS p"
    expect_versions 1,a,1,3 1,b,3,
    expect_columns id v
}

@test "a flattened CSV header gives the same columns" {
    model "id: {from: p.id}" "v: {from: p.v}" "p: {retired: true}"
    load_json 1 '[{"p":{"id":1,"v":"a"}}]'
    write_lines a.csv p.v,p.id a,1
    load_day a.csv 2
    expect_versions 1,a,1,
    expect_columns id v
}

@test "flattened names in JSON and Parquet give the same columns" {
    model "id: {from: p.id}" "v: {from: p.v}" "p: {retired: true}"
    load_json 1 '[{"p.id":1,"p.v":"a"}]'
    load_parquet 2 "SELECT 1 AS \"p.id\", 'a' AS \"p.v\""
    expect_versions 1,a,1,
    expect_columns id v
}

@test "a CSV with both the path and the column's own name is refused, until each has a column" {
    model "id: {from: p.id}"
    write_lines a.csv id,p.id,v 99,1,a
    try_refused load_day a.csv 1
    expect_stderr "from:"
    model "id: {from: p.id}" "feature: {from: id}"
    load_day a.csv 1
    expect_query "SELECT id, feature, v FROM his.t" 1,99,a
}

@test "from takes from Parquet's structs, lists and maps, and keeps their types" {
    model "id: {from: s.id}" "d: {from: s.D}" "bytes: {from: s.b}" "head: {from: l.0}" \
        "beyond: {from: l.2}" "born: {from: m.k}" "two: {from: numbered.2}" "ok: {from: deep.0.ok}"
    load_parquet 1 "SELECT {id: 1, d: 1.50::DECIMAL(9,2), b: '\\xFF'::BLOB} AS s, [7, 8] AS l,
        MAP {'k': DATE '2024-01-02'} AS m, MAP {2: 'b'} AS numbered, [{ok: true}] AS deep
        UNION ALL SELECT {id: 2, d: NULL, b: NULL}, NULL, MAP {}, NULL, [NULL]"
    expect_query "SELECT id, d, bytes, head, beyond, born, two, ok, l FROM his.t ORDER BY id" \
        '1,1.50,ff,7,,2024-01-02,b,true,"[7,8]"' 2,,,,,,,,
    expect_types "d, bytes, head, born, ok" '"DECIMAL(9,2)"' BLOB BIGINT DATE BOOLEAN
}

@test "an instant within Parquet ignores the table's time zone" {
    model "instant: {from: s.a}" "wall: {from: s.b}" "item: {from: l.0}"
    load_parquet 1 "SELECT 1 AS id, {a: TIMESTAMPTZ '2024-03-04 12:00:00+00',
        b: TIMESTAMP '2024-03-04 12:00:00'} AS s, [TIMESTAMPTZ '2024-03-04 12:00:00+02'] AS l"
    expect_query "SELECT instant, wall, item FROM his.t" \
        "2024-03-04 12:00:00,2024-03-04 03:00:00,2024-03-04 10:00:00"
}

@test "so does one of Spark's" {
    model "v: {from: nested.at}"
    python3 "$PROJECT_ROOT/tests/read/spark_times.py" a.parquet
    load_day a.parquet 1
    expect_query "SELECT v FROM his.t" "2024-03-04 05:06:07.8"
}

@test "a name within Parquet may hold dots" {
    model "v: {from: s.a.b}" "app: {from: labels.example.org/name}"
    load_parquet 1 "SELECT 1 AS id, {'a.b': 'x'} AS s, MAP {'example.org/name': 'y'} AS labels"
    expect_query "SELECT v, app FROM his.t" x,y
}

@test "a word for a map of numbers does not make the file damaged" {
    model "v: {from: m.word}"
    try load_parquet 1 "SELECT 1 AS id, MAP {1: 2} AS m"
    refute_stderr damaged
}

@test "from leads into Parquet's JSON columns" {
    model "v: {from: j.list.1.a/b}" "n: {from: s.j.n, type: integer}"
    load_parquet 1 "SELECT 1 AS id, '{\"list\":[0,{\"a/b\":\"x\"}]}'::JSON AS j, {j: '{\"n\":5}'::JSON} AS s
        UNION ALL SELECT 2, '{\"list\":null}', NULL"
    expect_query "SELECT id, v, n FROM his.t ORDER BY id" 1,x,5 2,,
}

@test "what comes from Parquet's JSON is what comes from a JSON file" {
    local value='{"n":12345678901234567890.123456789,"s":"12"}'
    model "n: {from: p.n, type: text}" "s: {from: p.s, type: json}"
    load_json 1 "[{\"id\":1,\"p\":$value}]"
    load_parquet 2 "SELECT 1 AS id, '$value'::JSON AS p"
    expect_query "SELECT n, s FROM his.t" '12345678901234567890.123456789,"""12"""'
}

@test "nulls have no say in the types of JSON, and do not reach into nested values" {
    load_json 1 '[{"id":1,"n":5,"ok":true,"s":" a ","o":{"x":"NA"}},
        {"id":2,"n":"NA","ok":-999,"s":" NA ","o":"NA"}]' --nulls NA,-999 --trim
    expect_query "SELECT n, ok, s, o FROM his.t ORDER BY id" '5,true,a,"{""x"":""NA""}"' ,,,
    expect_types "n, ok" BIGINT BOOLEAN
}

@test "a column's nulls replace the table's, also for what it takes" {
    model "country: {nulls: []}" "n: {from: p.n, nulls: ['-']}"
    load_json 1 '[{"id":1,"country":"NA","v":"NA","p":{"n":"-"}},{"id":2,"p":{"n":3}}]' --nulls NA
    expect_query "SELECT country, v, n FROM his.t ORDER BY id" NA,, ,,3
    expect_types n BIGINT
}

@test "nulls and trim apply to Parquet's values of every type" {
    load_parquet 1 "SELECT 1 AS id, ' a ' AS s, 'NA' AS t, -999 AS n, DATE '9999-12-31' AS d,
        'nan'::DOUBLE AS f" --nulls NA,-999,9999-12-31,nan --trim
    expect_query "SELECT s, t, n, d, f FROM his.t" a,,,,
    expect_types "n, d, f" BIGINT DATE DOUBLE
}

@test "counts from 1970 are instants, however the number is stored" {
    model "s: {type: timestamp, format: epoch_s}" "ms: {type: timestamp, format: epoch_ms}" \
        "us: {from: p.us, type: timestamp, format: epoch_us}" "p: {retired: true}"
    load_json 1 '[{"id":1,"s":-1.5,"ms":1.7e12,"p":{"us":1700000000123456}}]'
    load_json 2 '[{"id":1,"s":"-1.5","ms":"1700000000000","p":{"us":"1700000000123456"}}]'
    load_parquet 3 "SELECT 1 AS id, -1.5 AS s, 1.7e12::DOUBLE AS ms, {us: 1700000000123456} AS p"
    expect_query "SELECT s, ms, us FROM his.t" \
        "1969-12-31 23:59:58.5,2023-11-14 22:13:20,2023-11-14 22:13:20.123456"
}

@test "a count in a finer unit is refused, and the hint names that unit" {
    model "v: {type: timestamp, format: epoch_s}"
    try_refused load_json 1 '[{"id":1,"v":1700000000123}]'
    expect_stderr "format: epoch_ms"
}

@test "digits below the microsecond are refused or cut, never rounded" {
    model "s: {type: timestamp, format: epoch_s}" "v: {from: p.v}"
    local query="SELECT 1 AS id, 1700000000.9999999 AS s,
        {v: TIMESTAMP_NS '1969-03-04 09:00:00.999999999'} AS p"
    try_refused load_parquet 1 "$query"
    expect_stderr "--finer-times cut"
    load_day a.parquet 1 --finer-times cut
    expect_query "SELECT s, v FROM his.t" "2023-11-14 22:13:20.999999,1969-03-04 00:00:00.999999"
}

@test "cutting ends the warning of Spark's nanoseconds" {
    python3 "$PROJECT_ROOT/tests/read/spark_times.py" a.parquet
    try load_day a.parquet 1 --finer-times cut
    expect_status 0
    refute_stderr nanoseconds
}

@test "names go by position in Parquet, unless the file has them all" {
    load_parquet 1 "SELECT 1 AS column0, 'a' AS column1" --names id,v
    load_parquet 2 "SELECT 'a' AS v, 1 AS id" --names id,v
    expect_versions 1,a,1,
    try_refused load_parquet 3 "SELECT 1 AS a, 2 AS b, 3 AS c" --names id,v
    expect_stderr "3 columns" "lists 2"
}

@test "the spellings of a nested number are one value, in every format" {
    load_json 1 '[{"id":1,"v":{"x":1.0,"y":[1E+2,0.50,-0.0]}}]'
    load_json 2 '[{"id":1,"v":{"x":10e-1,"y":[100,5e-1,0]}}]'
    load_parquet 3 "SELECT 1 AS id, {x: 1::DOUBLE, y: [100, 0.5, 0]::DECIMAL(9,3)[]} AS v"
    write_lines a.csv id,v '1,"{""x"":1,""y"":[100.00,0.5,0e9]}"'
    load_day a.csv 4
    expect_versions '1,"{""x"":1,""y"":[100,0.5,0]}",1,'
}

@test "a nested number loses no digit, and a string stays as it is" {
    load_json 1 '[{"id":1,"v":[9007199254740993,0.100000000000000000000000010,1e400,"1.0"]}]'
    load_json 2 '[{"id":1,"v":[9007199254740992,0.10000000000000000000000001,10e399,"1.0"]}]'
    expect_versions '1,"[9007199254740993,0.10000000000000000000000001,1e400,""1.0""]",1,2' \
        '1,"[9007199254740992,0.10000000000000000000000001,1e400,""1.0""]",2,'
}

@test "10 and later 10.5: the hint widens the type, and the other rows keep their versions" {
    load_json 1 '[{"id":1,"v":10},{"id":2,"v":3}]'
    try_refused load_json 2 '[{"id":1,"v":10.5},{"id":2,"v":3}]'
    expect_stderr "was inferred" "type: double" "varve apply"
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {v: {type: double}}}"
    varve apply
    load_day a.json 2
    expect_versions 1,10.0,1,2 1,10.5,2, 2,3.0,1,
}

@test "Parquet that cannot be decoded is unsupported, and only a broken file is damaged" {
    write_parquet a.parquet "SELECT 1 AS id"
    # DuckDB cannot write LZO, so name that codec in the footer.
    LC_ALL=C sed 's/id\x15\x02\x16/id\x15\x06\x16/' a.parquet >lzo.parquet
    printf 'PARE\1\2abcdefgh\10\0\0\0PARE' >encrypted.parquet
    local file
    for file in lzo.parquet encrypted.parquet; do
        try_refused load_day "$file" 1
        expect_stderr "of an unsupported kind"
        refute_stderr damaged
    done
    head -c 100 a.parquet >cut.parquet
    try_refused load_day cut.parquet 1
    expect_stderr damaged
    refute_stderr unsupported
}

@test "a refusal of Parquet names none of varve's statements" {
    printf 'PAR1\1\2abcdefgh' >a.parquet
    try_refused load_day a.parquet 1
    refute_stderr read/parquet
}
