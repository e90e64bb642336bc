#!/usr/bin/env bats
# Where a JSON file has its rows: by `rows`, as earlier loads did, or by its shape.

load ../helpers

load_day() {
    varve load t "$1" --key id --at "2024-01-0$2" "${@:3}"
}

# deliver DAY TEXT FLAG...
deliver() {
    write_lines "day$1.json" "$2"
    load_day "day$1.json" "$1" "${@:3}"
}

A='{"id":1,"v":"a"}' B='{"id":2,"v":"b"}' FAULT='{"id":9,"v":"boom"}'

@test "rows is a dotted path, past members that look like it" {
    deliver 1 "{\"records\":[$FAULT],\"meta\":{\"result\":{\"records\":[$FAULT]}},
        \"result\":{\"note\":\"]}\",\"record\":[$FAULT],\"records\":[$A,$B],\"fields\":[$FAULT]}}" \
        --rows result.records
    expect_versions 1,a,1, 2,b,1,
}

@test "rows in the model needs no apply, and the flag overrides it" {
    deliver 1 "[$A]"
    write_lines varve.yml "tables:" "  t: {key: [id], read: {rows: result.records}}"
    deliver 2 "{\"result\":{\"records\":[$A,$B]}}"
    deliver 3 '{"moved":[{"id":1,"v":"c"},{"id":2,"v":"b"}]}' --rows moved
    expect_versions 1,a,1,3 1,c,3, 2,b,2,
}

@test "a dot is the document itself, be it an object or an array" {
    deliver 1 '{"id":1,"v":[{"id":5}]}' --rows .
    deliver 2 '[{"id":1,"v":[{"id":5}]}]' --rows .
    expect_versions '1,"[{""id"":5}]",1,'
}

@test "an object at the path is one row" {
    deliver 1 "{\"id\":7,\"result\":$A,\"more\":[$FAULT]}" --rows result
    expect_versions 1,a,1,
}

@test "pages follow each other, each with its rows at the path" {
    write_lines a.jsonl "{\"page\":{\"rows\":[$A]},\"next\":2}" '{"page":{"rows":[]}}' \
        "{\"next\":null,\"page\":{\"rows\":$B}}"
    load_day a.jsonl 1 --rows page.rows
    expect_query "SELECT id, v, _line FROM his.t ORDER BY id" 1,a,1 2,b,3
}

@test "a page without rows refuses the file at its line" {
    write_lines a.jsonl "{\"data\":[$A]}" "{\"data\":null,\"errors\":[$FAULT]}" "{\"data\":[$B]}"
    try_refused load_day a.jsonl 1 --rows data --bad-rows reject
    expect_stderr "line 2" 'no rows at "data"' '"errors"'
}

@test "pages without the setting get a hint at it" {
    write_lines a.jsonl "{\"data\":[$A]}" "{\"data\":[$B]}"
    try_refused load_day a.jsonl 1
    expect_stderr --rows
}

@test "a name on the path may hold dots" {
    deliver 1 "{\"odata.value\":{\"a.b\":[$A]}}" --rows odata.value.a.b
    expect_versions 1,a,1,
}

@test "a dotted name is found beside an object that has its first part" {
    deliver 1 "{\"a\":{\"x\":1},\"a.b\":[$A]}" --rows a.b
    expect_versions 1,a,1,
}

@test "a path that leads nowhere is refused, and the arrays are listed" {
    try_refused deliver 1 "{\"result\":{\"records\":[$A],\"tags\":[1]},\"errors\":[]}" --rows result.rows
    expect_stderr 'no rows at "result.rows"' '"result.records", "errors" (empty)'
    refute_stderr tags
    try_refused deliver 1 "[$A]" --rows data
    expect_stderr "is an array" "--rows ."
}

@test "the path twice, or a document cut after its rows, is refused" {
    try_refused deliver 1 "{\"data\":[$A],\"data\":[$B]}" --rows data
    expect_stderr twice
    try_refused deliver 1 "{\"r\":{\"data\":[$A]}" --rows r.data
    expect_stderr "cut short"
}

@test "rows keep the lines of the file" {
    write_lines a.json '{"meta": {' '  "a": [1,' '2]},' '"result": {"records": [' "$A," "" \
        '{"id": null,' '"v": "x"},' "$B" ']}}'
    try_refused load_day a.json 1 --rows result.records
    expect_stderr "line 7"
    load_day a.json 1 --rows result.records --bad-rows reject
    expect_query "SELECT id, _line FROM his.t ORDER BY id" 1,5 2,9
}

@test "the first choice of an array is noted, once" {
    try deliver 1 "{\"data\":[$A],\"errors\":[]}"
    expect_stderr "note:" 'taken from the array "data"'
    try deliver 2 "{\"errors\":[$FAULT],\"data\":[$A,$B]}"
    expect_status 0
    refute_stderr "taken from"
    expect_versions 1,a,1, 2,b,2,
}

@test "a list of errors does not stand in for empty data" {
    deliver 1 "{\"data\":[$A],\"errors\":[]}"
    try_refused deliver 2 "{\"data\":[],\"errors\":[$FAULT]}"
    expect_stderr "no rows to load"
    try load_day day2.json 2 --mode delta
    expect_status 0
    expect_stderr "warning:" '"errors"'
    expect_versions 1,a,1,
}

@test "a document without the known array is refused" {
    deliver 1 "{\"data\":[$A]}"
    local text
    for text in "{\"data\":null,\"errors\":[$FAULT]}" "{\"errors\":[$FAULT]}" '{"message":"busy"}'; do
        try_refused deliver 2 "$text" --mode delta
        expect_stderr 'no array "data"' "load 1"
    done
}

@test "an error message with an id of its own is not a row" {
    deliver 1 "{\"data\":[$A],\"errors\":[]}"
    try_refused deliver 2 '{"id":77,"v":"busy","data":null,"errors":[{"message":"x"}]}' --mode delta
    expect_stderr '"data"'
}

@test "a path given once is remembered, also across a plain array" {
    deliver 1 "{\"r\":{\"a\":[$A],\"b\":[$FAULT]}}" --rows r.a
    deliver 2 "[$A]"
    deliver 3 "{\"b\":[$FAULT],\"r\":{\"a\":[$A,$B]}}"
    expect_versions 1,a,1, 2,b,3,
}

@test "an undone load has no say" {
    deliver 1 "{\"data\":[$A]}"
    deliver 2 "{\"errors\":[$FAULT]}" --rows errors --mode delta
    varve undo t 2
    deliver 3 "{\"errors\":[$FAULT],\"data\":[$A,$B]}"
    expect_versions 1,a,1, 2,b,3,
}

@test "a load has no say in its replacement" {
    deliver 1 "{\"data\":[],\"errors\":[$FAULT]}"
    write_lines right.json "{\"data\":[$A],\"errors\":[]}"
    varve load t right.json --replaces 1
    expect_versions 1,a,1,
}

@test "an overwrite keeps to the known array too" {
    deliver 1 "{\"data\":[$A],\"errors\":[]}"
    deliver 2 "{\"data\":[$B],\"errors\":[$FAULT]}" --mode overwrite --yes
    deliver 3 "{\"data\":[$A],\"errors\":[$FAULT]}" --mode overwrite --yes
    expect_versions 1,a,3,
}

@test "each entity has its own array" {
    write_lines varve.yml "tables:" "  t: {key: [id], entity_column: site}"
    varve apply
    write_lines both.json "{\"north\":[$A],\"south\":[$B]}"
    varve load t both.json --entity n --rows north --at 2024-01-01
    varve load t both.json --entity s --rows south --at 2024-01-01
    write_lines both.json '{"north":[{"id":1,"v":"n"}],"south":[{"id":2,"v":"s"}]}'
    varve load t both.json --entity n --at 2024-01-02
    varve load t both.json --entity s --at 2024-01-02
    expect_versions 1,a,1,2 1,n,2, 2,b,1,2 2,s,2,
    try_refused varve load t both.json --entity w --at 2024-01-02
    expect_stderr "several arrays"
}

@test "every part of a delivery takes the known array" {
    deliver 1 "{\"data\":[$A]}"
    write_lines a.json "{\"data\":[],\"errors\":[$FAULT]}"
    write_lines b.json "{\"errors\":[$FAULT],\"data\":[$A,$B]}"
    try load_day a.json 2 b.json
    expect_stderr "warning: a.json"
    expect_versions 1,a,1, 2,b,2,
}

@test "parts that disagree on a first choice are refused" {
    write_lines a.json "{\"data\":[],\"errors\":[$FAULT]}"
    write_lines b.json "{\"data\":[$A],\"errors\":[]}"
    try_refused load_day a.json 1 b.json
    expect_stderr --rows
    load_day a.json 1 b.json --rows data
    expect_versions 1,a,1,
}

@test "a series remembers from file to file, also in a dry run" {
    write_lines t_2024-01-01.json "{\"data\":[$A],\"errors\":[]}"
    write_lines t_2024-01-02.json "{\"data\":[$A,$B],\"errors\":[$FAULT]}"
    try_unwritten varve load t t_*.json --key id --at name --dry-run
    expect_status 0
    varve load t t_*.json --key id --at name
    expect_versions 1,a,1, 2,b,2,
}

@test "an array that is named by its date is followed" {
    deliver 1 "{\"2024-01-01\":[$A],\"errors\":[]}"
    deliver 2 "{\"2024-01-02\":[$A,$B],\"errors\":[]}"
    try_refused deliver 3 "{\"2024-01-03\":[],\"errors\":[$FAULT]}" --mode delta
    expect_versions 1,a,1, 2,b,2,
}

@test "yesterday's array does not silently stand in for today's" {
    deliver 1 "{\"2024-01-01\":[$A]}"
    try deliver 2 "{\"2024-01-01\":[$A],\"2024-01-02\":[$A,$B]}"
    expect_stderr '"2024-01-02"'
}

@test "several arrays are refused and listed, also by init" {
    try_refused deliver 1 "{\"a\":[$A],\"b\":[$B],\"c\":{\"d\":[$FAULT]}}"
    expect_stderr "several arrays" '"a", "b", "c.d"' --rows
    try_refused varve init day1.json
    expect_stderr '"a", "b", "c.d"'
    expect_no_file varve.yml
}

@test "init writes the rows that it was given, or chose among several" {
    write_lines t.json "{\"a\":[$FAULT],\"b\":[$FAULT],\"c\":{\"d\":[$A,$B]}}"
    varve init t.json --rows c.d
    varve load t t.json --at 2024-01-01
    expect_versions 1,a,1, 2,b,1,
    rm varve.yml
    write_lines t.json "{\"data\":[$A,$B],\"errors\":[]}"
    varve init t.json
    grep -q "rows: data" varve.yml
}

@test "init does not tie a model to one day's array" {
    write_lines t.json "{\"2024-01-01\":[$A,$B]}"
    varve init t.json
    varve load t t.json --at 2024-01-01
    deliver 2 "{\"2024-01-02\":[$A,$B]}"
    expect_versions 1,a,1, 2,b,1,
}

@test "an object that holds the key is one row, and stays one" {
    deliver 1 '{"id":1,"v":[{"id":5}],"w":[{"id":6}]}'
    deliver 2 '{"id":1,"v":[{"id":7}],"w":[]}'
    expect_versions '1,"[{""id"":5}]",1,2' '1,"[{""id"":7}]",2,'
}

@test "beside one array, the key tells the row from the wrapper" {
    deliver 1 '{"id":1,"v":[{"x":5}]}'
    expect_versions '1,"[{""x"":5}]",1,'
    empty_warehouse
    deliver 1 "{\"id\":\"request-1\",\"data\":[$A]}"
    expect_versions 1,a,1,
}

@test "skip_footer drops the last lines of JSON Lines, and warns of a record among them" {
    write_lines a.jsonl "$A" "$B" '{"count":2}' "" "not JSON" ""
    try load_day a.jsonl 1 --skip-footer 2
    refute_stderr warning
    expect_query "SELECT id, _line FROM his.t ORDER BY id" 1,1 2,2
    try load_day a.jsonl 2 --skip-footer 3 --mode delta
    expect_stderr "line 2" "looks like data"
}

@test "a footer that is the whole file is blamed on the setting" {
    write_lines a.jsonl "$A"
    try_refused load_day a.jsonl 1 --skip-footer 1
    expect_stderr --skip-footer
}

@test "a last line without a key gets a hint at the footer" {
    write_lines a.jsonl "$A" "$B" '{"count":2}'
    try_refused load_day a.jsonl 1
    expect_stderr "line 3" --trailer
}

@test "the trailer of JSON Lines must be there, and count the rows" {
    local trailer=(--trailer '"count":(\d+)')
    write_lines a.jsonl "$A" "$B"
    try_refused load_day a.jsonl 1 "${trailer[@]}"
    expect_stderr "line 2" "does not match"
    write_lines a.jsonl "$A" '{"count":2}'
    try_refused load_day a.jsonl 1 "${trailer[@]}"
    expect_stderr "has 1 row, but its trailer counts 2"
    write_lines a.jsonl "{\"data\":[$A,$B]}" '{"count":2}'
    load_day a.jsonl 1 "${trailer[@]}" --rows data
    write_lines a.jsonl '{"count":0}'
    load_day a.jsonl 2 "${trailer[@]}" --max-deletes 2
    expect_versions 1,a,1,2 2,b,1,2
}
