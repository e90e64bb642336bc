#!/usr/bin/env bats
# Every engine gives the same rows and hashes as DuckDB, whose loads compute them in C. `verify`
# recomputes them in the engine's own SQL.

load ../../helpers

# both ARGUMENT...: runs varve on the engine under test and on DuckDB. They must print the same.
both() {
    local expected
    expected=$(varve "$@" --db reference.duckdb --format csv 2>/dev/null) || return
    try varve "$@" --format csv
    expect_status 0 && expect_equal "$output" "$expected"
}

# write_both ARGUMENT...: the same for a command whose report holds the time of day.
write_both() {
    varve "$@" --db reference.duckdb >/dev/null 2>&1 || return
    try varve "$@"
    expect_status 0
}

expect_sound() {
    try varve verify --format csv
    expect_status 0
}

# write_model ALGORITHM KEY [COLUMN_SETTINGS]
write_model() {
    cat >varve.yml <<MODEL
tables:
  t:
    key: [$2]
    hash: $1
    columns:
      id: {type: integer}
      words: {type: text}
      amount: {type: "decimal(12,3)"}
      share: {type: "decimal(38,38)"}
      whole: {type: "decimal(38,0)"}
      ratio: {type: double}
      flag: {type: boolean}
      day: {type: date}
      moment: {type: timestamp}
      bytes: {type: binary}
      extra: {type: json}
      ${3-}
MODEL
}

write_edge_values() {
    write_lines edges.csv id,words,amount,share,whole,ratio,flag,day,moment,bytes,extra,note \
        '-9223372036854775808,é€😀,100.000,0.5,100,1e22,true,0001-01-01,0001-01-01 00:00:00,00ff,"{""a"":1}",x' \
        '9223372036854775807,B,-0.050,-0.05,0,-0.0,false,9999-12-31,9999-12-31 23:59:59.999999,5c27,[],x' \
        "0,a'\\,0.000,0,-99999999999999999999999999999999999999,-1e-7,true,1582-10-10,1969-12-31 23:59:59.000001,ab,1,x" \
        '1,_1:1:a,10.010,0.00000000000000000000000000000000000001,10,2.2250738585072014e-308,false,2024-02-29,2024-03-31 02:30:00.12,,,x' \
        '2, ,-10,,,5e-324,,,,,,x' \
        '3,Z,,,,1.7976931348623157e308,,,,,,x' \
        '4,,,,,0.1,,,,,,x' \
        '5,,,,,,,,,,,'
}

expect_same_hashes() {
    both history t
    both query "SELECT _key_id, _key_hash FROM his.t_keys ORDER BY _key_id"
    expect_sound
}

@test "every type's edge values hash alike, when loaded and when rehashed in SQL" {
    write_edge_values
    write_model sha256-128 id "note: {on_change: ignore}"
    write_both load t edges.csv --at 2024-01-01
    expect_same_hashes
    write_model sha256-128 id "note: {on_change: version}"
    write_both apply
    expect_same_hashes
}

@test "every type is encoded and ordered alike as a part of a key" {
    write_edge_values
    write_model sha512 "words, ratio, amount, share, flag, day, moment, bytes, id"
    write_both load t edges.csv --at 2024-01-01
    expect_same_hashes
    both query "SELECT _key FROM varve_store.t__keys ORDER BY _key_id"
}

@test "md5 and sha256 agree, and empty text is not NULL" {
    write_lines varve.yml "tables:" "  t: {key: [id], hash: md5}" "  u: {key: [id], hash: sha256}"
    write_lines t.jsonl '{"id":"a","v":""}' '{"id":"B","v":null}' '{"id":"é","v":"ü"}'
    write_both load t t.jsonl --at 2024-01-01
    write_both load u t.jsonl --at 2024-01-01
    both history u
    expect_same_hashes
    expect_query "SELECT count(DISTINCT _hash) FROM his.t" 3
}

@test "the two zeros are one key" {
    write_lines varve.yml "tables:" "  t: {key: [k], columns: {k: {type: double}}}"
    write_lines 1.csv k,v 0.0,a 1.5,a
    write_lines 2.csv k,v -0.0,b 1.5,a
    write_both load t 1.csv --at 2024-01-01
    write_both load t 2.csv --at 2024-01-02
    expect_same_hashes
    both history t 0
    expect_equal "${#lines[@]}" 3
}

@test "a change of type converts the same values, NaN and infinities too, and refuses the same" {
    write_lines varve.yml "tables:" \
        "  t: {key: [id], columns: {a: {type: double}, b: {type: text}, c: {type: text}}}"
    write_lines t.csv id,a,b,c 1,1,1.5,007 2,1e20,0.1,7 10,-0.0,-inf, 3,0.0,nan, 4,,inf,
    write_both load t t.csv --at 2024-01-01
    write_lines varve.yml "tables:" \
        "  t: {key: [id], columns: {id: {type: integer}, a: {type: text}, b: {type: double}}}"
    write_both apply
    expect_same_hashes
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {c: {type: integer}}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "007" "would not survive"
}

# write_wide FILE COLUMNS VALUE
write_wide() {
    local names
    names=$(seq -s '' -f ',c%.0f' 2 "$2")
    write_lines "$1" "id$names" "1$(tr -d 0-9 <<<"${names//c/$3}")"
}

@test "a wide table hashes alike, and one too wide for the engine is refused by name" {
    local -A width=([duckdb]=300 [postgres]=1500 [trino]=45) # Trino plans wide statements slowly
    write_wide 1.csv "${width[$ENGINE]}" a
    write_wide 2.csv "${width[$ENGINE]}" b
    write_both load t 1.csv --key id --at 2024-01-01
    write_both load t 2.csv --at 2024-01-02
    both changes t
    expect_same_hashes
    if [[ $ENGINE != duckdb ]]; then
        write_wide 3.csv 2000 a
        try_refused varve load u 3.csv --key id
        expect_stderr "table u has 2000 columns"
    fi
}
