#!/usr/bin/env bats
# `varve erase --keys`: many keys from a file.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

@test "the keys go in one entry of the log, and are lifted one by one" {
    model "key: [id]"
    load_days t "id,v Quixote,Dulcinea Sancho,Ass 3,c"
    printf '\xef\xbb\xbfticket;ID\r\n7;Quixote\r\n8;Nobody\r\n9;Sancho\r\n9;Sancho\r\n' >keys.csv
    expect_confirmation "t has 2 keys to erase, with 2 versions" varve erase t --keys keys.csv
    expect_stderr "never had 1 of the 4 keys: line 3"
    refute_stored Quixote Sancho Dulcinea
    expect_query "SELECT count(*) FROM varve_meta.loads" 2
    try varve erase t --keys keys.csv --yes
    expect_stderr "those keys were erased before"

    varve erase t Sancho --lift
    FIRST_DAY=2 load_days t "id,v Quixote,a Sancho,b 3,c"
    expect_versions 3,c,1, Sancho,b,2,
    model "key: [v]"
    try_refused varve rebuild t --yes
    model "key: [id]"
    varve erase t --keys keys.csv --lift
    varve load t t-2.csv --at 2024-01-02
    expect_versions 3,c,1, Quixote,a,2, Sancho,b,2,
    varve verify
}

@test "typed keys are read as in a load, from any format" {
    model "key: [day, at, n], time_zone: Asia/Tokyo, columns: {day: {type: date, format: DD.MM.YYYY}, at: {type: timestamp}, n: {type: integer}}"
    load_days t "day,at,n 01.02.2024,2024-01-01T09:00,1 01.02.2024,2024-01-01T09:00,2 01.02.2024,,3 02.02.2024,,4"
    write_lines keys.csv day,at,n 01.02.2024,2024-01-01T09:00,001
    varve erase t --keys keys.csv --yes
    varve query "SELECT day, t.at, n FROM his.t WHERE n = 3" --output keys.parquet
    varve erase t --keys keys.parquet --yes
    varve erase t --keys - --header 0 --names day,at,n --yes <<<02.02.2024,,4
    expect_query "SELECT n FROM his.t" 2
}

@test "a file that cannot be trusted erases nothing" {
    model "key: [id], columns: {id: {type: integer}}"
    load_days t "id 1 2"
    local cases=("1 2" "--header 0 --names id" "id 1 x" "line 3" "id" "has no key") place
    for place in 0 2 4; do
        tr ' ' '\n' <<<"${cases[place]}" >keys.csv
        try_refused varve erase t --keys keys.csv --yes
        expect_stderr "${cases[place + 1]}"
    done
    { echo id && seq 100001; } >keys.csv
    try_refused varve erase t --keys keys.csv --yes
    expect_stderr "more than 100,000"
    write_lines keys.csv id 8 9
    try_unwritten varve erase t --keys keys.csv --yes
    expect_status 2
    expect_stderr "none of these keys"
}

@test "the file shrinks" {
    wide_days t 2
    { echo id && seq 3000; } >keys.csv
    expect_shrinking varve erase t --keys keys.csv --yes
    expect_query "SELECT count(*) FROM his.t" 2000
}

@test "empty text in a key is not NULL, in a file of keys or with --null-as" {
    write_lines rows.jsonl '{"a": 1, "b": "", "v": "empty"}' '{"a": 1, "b": null, "v": "null"}' \
        '{"a": 2, "b": "", "v": "empty"}' '{"a": 2, "b": null, "v": "null"}'
    varve load pair rows.jsonl --key a,b --at 2024-01-01
    expect_equal "$(varve history pair 1 '' --format csv | tail -n +2 | cut -d, -f3)" null
    expect_equal "$(varve history pair 1 '' --null-as - --format csv | tail -n +2 | cut -d, -f3)" empty
    expect_equal "$(varve history pair 1 NULL --null-as NULL --format csv | tail -n +2 | cut -d, -f3)" null
    write_lines keys.jsonl '{"a": 1, "b": ""}'
    varve erase pair --keys keys.jsonl --yes
    varve erase pair 2 '' --null-as NULL --yes
    expect_equal "$(varve show pair --format csv | cut -d, -f1,3)" $'a,v\n1,null\n2,null'
    varve load pair rows.jsonl --at 2024-01-02
    expect_equal "$(varve show pair --format csv | cut -d, -f1,3)" $'a,v\n1,null\n2,null'
}
