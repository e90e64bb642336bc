#!/usr/bin/env bats
# JSON and JSON Lines as input.

load ../helpers

load_t() {
    varve load t "$@" --key id --at 2024-01-01
}

expect_types() {
    expect_query "SELECT column_type FROM (DESCRIBE SELECT $1 FROM his.t)" "${@:2}"
}

# expect_refusal TEXT MESSAGE...: even with --bad-rows reject. TEXT may have printf's escapes.
expect_refusal() {
    printf '%b' "$1" >bad.json
    try_refused load_t bad.json --bad-rows reject
    expect_stderr "${@:2}"
}

@test "every layout of the same records is no change, whatever the file's name" {
    local a='{"id":1,"v":"é"}' b='{"id":2,"v":null}' text day=10
    write_lines first.json "[$a,$b]"
    load_t first.json
    for text in "$a\n$b" "\xef\xbb\xbf$a\r\n\r\n$b\r\n" "$a$b" "\n [\n$b ,\n$a\n]\n" \
        "{\"count\":2,\"tags\":[\"x\"],\"data\":[$a,$b],\"errors\":[],\"next\":null}" \
        '{\n " V ": "\\u00e9",\n "ID": 1\n}\n{\n "id": 2\n}\n'; do
        printf '%b' "$text" | varve load t - --at "2024-01-$((day++))"
    done
    expect_versions "1,é,1," "2,,1,"
}

@test "a single object is one row, and a line of JSON Lines is never a wrapper" {
    write_lines one.json '{"id":1,"tags":[]}'
    load_t one.json
    expect_query "SELECT id, tags FROM his.t" "1,[]"
    write_lines one.jsonl '{"id":1,"items":[{"id":5}]}'
    varve load u one.jsonl --key id
    expect_query "SELECT id FROM his.u" 1
}

@test "a CSV header in brackets is not JSON" {
    write_lines a.txt "[name],id" "x,1"
    load_t a.txt
    expect_query 'SELECT "[name]" FROM his.t' x
}

@test "columns and types come from the whole file" {
    seq 60000 | sed 's/.*/{"id":&,"n":1,"m":1}/' >a.jsonl
    echo '{"id":0,"n":0.5,"m":"x","late":true}' >>a.jsonl
    load_t a.jsonl
    expect_types "id, n, m, late" BIGINT DOUBLE VARCHAR BOOLEAN
    expect_query "SELECT count(*), count(late), sum(n) FROM his.t" "60001,1,60000.5"
}

@test "no number loses a digit" {
    write_lines a.jsonl \
        '{"id":1,"i":-9223372036854775808,"big":9223372036854775808,"d":0.30000000000000004,"fine":0.5,"huge":1e999,"mixed":1.50}' \
        '{"id":2,"i":9223372036854775807,"big":1,"d":1e-7,"fine":9007199254740993,"huge":1,"mixed":"007"}'
    load_t a.jsonl
    expect_query "SELECT i, big, d, fine, huge, mixed FROM his.t ORDER BY id" \
        "-9223372036854775808,9223372036854775808,0.30000000000000004,0.5,1e999,1.50" \
        "9223372036854775807,1,1e-07,9007199254740993.0,1,007"
}

@test "an empty string is not NULL, and an absent member is" {
    write_lines a.json '[{"id":1,"v":""},{"id":2},{"id":3,"v":"null"}]'
    load_t a.json
    expect_query "SELECT id, length(v) FROM his.t ORDER BY id" 1,0 2, 3,4
}

@test "respelling a nested value is no change, also in a text column" {
    write_lines a.jsonl '{"id":1,"v":{"b":[1.50],"a":"é"},"w":[1,2]}' '{"id":2,"w":"x"}'
    write_lines b.jsonl '{"id":1,"v":{ "a": "\u00e9", "b": [ 1.50 ] },"w":[1, 2]}' '{"id":2,"w":"x"}'
    load_t a.jsonl
    varve load t b.jsonl --at 2024-01-02
    expect_versions '1,"{""a"":""é"",""b"":[1.5]}",1,' "2,,1,"
}

@test "a string in a json column stays a string" {
    write_lines a.jsonl '{"id":1,"v":[]}'
    write_lines b.jsonl '{"id":1,"v":"12"}'
    load_t a.jsonl
    varve load t b.jsonl --at 2024-01-02
    expect_versions "1,[],1,2" '1,"""12""",2,'
}

@test "a doubled member or an impossible escape is a bad row, at its own line" {
    write_lines a.json '[' '{"id":1,' '"v":"a"},' '' '{"v":"b","V":null,"id":2},' \
        '{"id":3,"v":"\ud800"},' '{"id":4,"v":{"a":1,"a":2}}]'
    try_refused load_t a.json
    expect_stderr "line 5" "two values"
    load_t a.json --bad-rows reject
    expect_versions "1,a,1,"
}

@test "a doubled key refuses the delivery" {
    expect_refusal '{"id":1}\n{"id":2,"id":3}\n' "line 2" "too broken to show its key"
}

@test "broken JSON refuses the delivery with its line" {
    expect_refusal '[{"id":1},\n{"id":2,\n"v":tru}]' "line 3" "expected a JSON value"
    expect_refusal '[{"id":1},\n{"id":007}]' "line 2" "007"
    expect_refusal '[{"id":1}\n{"id":2}]' "line 2" "a comma"
    expect_refusal '[{"id":1},\n]' "line 2" "a JSON object"
    expect_refusal '[{"id":1}]\n[{"id":2}]' "line 2" "nothing after the array"
    expect_refusal '{"id":1}\n{"id":2,"v":[1,,2]}' "line 2" "broken"
    expect_refusal '{"id":1}\n{"id":2,"v":"a}\n{"id":3}' "line 2" "not closed"
    expect_refusal 'Not Found' "line 1" "a JSON array or object"
    expect_refusal '[{}]' "empty"
    printf '{"id":1}\n{"id":2,"v":"\xe9"}' >bad.json
    try_refused load_t bad.json --encoding utf-8
    expect_stderr "line 2" "UTF-8"
}

@test "JSON that is cut short refuses the delivery" {
    expect_refusal '[{"id":1},\n{"id":2}' "line 2" "cut short"
    expect_refusal '{"id":1}\n{"id":2' "line 2" "cut short"
    expect_refusal '{"data":[{"id":1},\n{"id":2}]' "line 2" "cut short"
}

@test "the limits of depth, columns and size" {
    local open close
    open=$(printf '[%.0s' {1..100}) close=$(printf ']%.0s' {1..100})
    expect_refusal "{\"id\":1,\"v\":[$open$close]}" "100 deep"
    expect_refusal "{\"id\":1$(printf ',"c%d":1' {1..2000})}" "2,000 columns"
    { printf '{"id":1,"v":"' && head -c 64M /dev/zero | tr '\0' x && echo '"}'; } >big.jsonl
    try_refused load_t big.jsonl
    expect_stderr "64 MiB"
    write_lines deep.json "{\"id\":1,\"v\":$open$close}"
    load_t deep.json
    expect_query "SELECT length(v) FROM his.t" 200
}

@test "an empty array is an empty delivery" {
    write_lines empty.json "[]"
    write_lines wrapped.json '{"data": []}'
    try_refused load_t empty.json
    expect_stderr "has no rows"
    seq 50 | sed 's/.*/{"id":&,"v":"a"}/' >a.jsonl
    load_t a.jsonl
    try_refused varve load t empty.json --at 2024-01-02
    expect_stderr "--max-deletes"
    varve load t wrapped.json --at 2024-01-02 --mode delta
    expect_query "SELECT count(*), count(_valid_to) FROM his.t" 50,0
}

@test "compressed JSON and UTF-16 are read" {
    echo '[{"id":1,"v":"é"}]' | gzip >a.json.gz
    echo '{"id":2,"v":"ü"}' | iconv -f UTF-8 -t UTF-16 >b.jsonl
    load_t a.json.gz b.jsonl
    expect_versions 1,é,1, 2,ü,1,
}

@test "one delivery may mix formats" {
    write_lines a.jsonl '{"id":1,"v":"a"}'
    write_lines b.csv id,v 2,b
    write_lines c.json '[]'
    load_t a.jsonl b.csv c.json
    expect_versions 1,a,1, 2,b,1,
}

@test "the lines of a large file give their columns the types that one reading would" {
    seq -f '{"id":%.0f,"wider":1,"mixed":2,"late":null,"doc":{"a":1}}' 30000 |
        sed -e '9000s/"wider":1/"wider":1.5/' -e '20000s/"mixed":2/"mixed":"two"/' -e '29000s/null/true/' \
            -e '25000s/}$/,"last":"x"}/' >large.jsonl
    load_t large.jsonl
    expect_types 'id, wider, mixed, late, "last"' BIGINT DOUBLE VARCHAR BOOLEAN VARCHAR
    sed -i '15000s/"mixed":2/"mixed":02/' large.jsonl
    try_refused varve load t large.jsonl
    expect_stderr "line 15000"
}
