#!/usr/bin/env bats

load ../helpers

setup() {
    common_setup
    export TERM=xterm
    write_lines a.csv id,name 1,Ada 2,Bo
    varve load t a.csv --key id --at 2024-01-01 >/dev/null
}

on_terminal() {
    try python3 "$BATS_TEST_DIRNAME/terminal.py" "$@"
}

@test "csv quotes what needs it and tells NULL from empty text" {
    try varve query "SELECT NULL a, '' b, 'x,\"y\"' c, 'p' || chr(10) || 'q' d" --format csv
    expect_rows a,b,c,d ',"","x,""y""","p' 'q"'
}

@test "json keeps types and digits" {
    try varve query --format jsonl "SELECT NULL a, true b, 12345678901234567890.12345 c,
        'nan'::DOUBLE d, '{\"k\":
[1]}'::JSON e, 'é\"' || chr(0) f, 0.5::DECIMAL(1,1) f"
    expect_rows '{"a":null,"b":true,"c":12345678901234567890.12345,"d":"nan","e":{"k":[1]},"f":"é\"\u0000","f_2":0.5}'
}

@test "json is an array, also without rows" {
    try varve show t --format json
    expect_rows '[' '  {"id":"1","name":"Ada"},' '  {"id":"2","name":"Bo"}' ']'
    try varve show t --at 2020-01-01 --format json
    expect_rows '[]'
}

@test "the table aligns wide characters and numbers, and shows control characters" {
    try varve query "FROM (VALUES ('日本語', 5), ('a' || chr(27), 100)) v(name, n)"
    expect_rows "name      n" "------  ---" "日本語    5" 'a\x1b   100'
}

@test "the table is never shortened in a pipe, even past the rows it was sized on" {
    try varve query "SELECT repeat('x', if(range = 1500, 300, 1)) v FROM range(2000)"
    expect_equal "${#lines[@]}" 2002
    expect_equal "${#lines[1502]}" 300
}

@test "a terminal gets the widest column shortened" {
    NO_COLOR=1 on_terminal 20 varve query "SELECT 'abc' a, repeat('x', 50) b, 12345 c"
    expect_rows "a    b             c" "---  --------  -----" "abc  xxxxxxx…  12345"
}

@test "a terminal is told of columns that do not fit" {
    NO_COLOR=1 on_terminal 20 varve query "SELECT 123456789 a, 123456789 b, 123456789 c"
    expect_stdout "123456789  123456789" "1 more column does not fit"
}

@test "colour needs a terminal that wants it" {
    on_terminal 80 varve show t
    expect_status 0
    expect_stdout $'\e[1m'
    NO_COLOR=1 on_terminal 80 varve show t
    refute_stdout $'\e'
    TERM=dumb on_terminal 80 varve show t
    refute_stdout $'\e'
}

@test "changes shows old and new in the table format only" {
    write_lines b.csv id,name 1,Eva 2,Bo
    varve load t b.csv --at 2024-01-02
    try varve changes t
    expect_stdout "Ada → Eva"
    refute_stdout _old_
    try varve changes t --format csv
    expect_rows _change,_changed,id,name changed,name,1,Eva
}

@test "the log's table leaves out unused columns, and its csv does not" {
    try varve log
    expect_stdout added
    refute_stdout suppressed
    try varve log --format csv
    expect_stdout suppressed
}

@test "parquet goes to a file or a pipe, but not to a terminal" {
    varve show t --output t.parquet
    expect_equal "$(head -c 4 t.parquet)" PAR1
    varve show t --format parquet | cmp - t.parquet
    on_terminal 80 varve show t --format parquet
    expect_status 2
    expect_stdout "cannot be shown on a terminal"
}

@test "a long load draws a progress bar on a terminal and erases it" {
    on_terminal 80 varve load u - --key id < <(printf 'id\n1\n' && sleep 1 && printf '2\n')
    expect_status 0
    expect_stdout $'\r\e[K\e[1m'
}
