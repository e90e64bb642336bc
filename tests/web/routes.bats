#!/usr/bin/env bats
# The routes of `varve serve`, and who may use them.
# shellcheck disable=SC2154  # bats's `run` sets output

load ../helpers

teardown() {
    [[ -z ${SERVER-} ]] || { kill "$SERVER" && wait "$SERVER"; }
}

# Starts a server on a free port, and sets $URL.
serve() {
    mkfifo "$BATS_TEST_TMPDIR/address"
    varve serve --port 0 >"$BATS_TEST_TMPDIR/address" 2>"$BATS_TEST_TMPDIR/said" 3>&- &
    SERVER=$!
    read -r URL <"$BATS_TEST_TMPDIR/address" || fail_test "$(<"$BATS_TEST_TMPDIR/said")"
    URL=${URL%/}
}

# get STATUS PATH [CURL OPTION...]
get() {
    try curl --silent --noproxy '*' --path-as-is --write-out '%{stderr}%{http_code}' "${@:3}" "$URL$2"
    [[ $stderr == "$1" ]] || fail_test "expected HTTP $1 from $2"
}

two_days() {
    write_lines one.csv id,v 1,a 2,b 3,c
    write_lines two.csv id,v 1,a 2,B 4,
    varve load t one.csv --key id --at 2024-01-01
    varve load t two.csv --at 2024-01-02
}

@test "the routes answer as the commands do, and see a write made meanwhile" {
    two_days
    serve
    get 200 '/api/show?table=t'
    expect_rows '{"columns":[{"name":"id","type":"text"},{"name":"v","type":"text"}],"rows":[["1","a"],["2","B"],["4",null]]}'
    get 200 '/api/show?table=t&at=2024-01-01&sort=v&descending=true&limit=1&offset=1'
    expect_stdout '"rows":[["2","b"]]'
    get 200 '/api/changes?table=t&load=2'
    expect_stdout '["changed","v","2","B"],["removed",null,"3","c"],["added",null,"4",null]'
    get 200 '/api/history?table=t&key=3'
    expect_stdout '["3","c","2024-01-01 00:00:00","2024-01-02 00:00:00"'
    varve undo t --wait 20
    get 200 '/api/show?table=t&count=true&search=C'
    expect_stdout '"rows":[["1"]]'
}

@test "a switch is true or false in any case, and a variable may name the warehouse" {
    two_days
    export WH=${VARVE_DB:-warehouse.duckdb}
    # shellcheck disable=SC2016  # for varve to expand
    VARVE_DB='${WH}' serve
    get 200 '/api/show?table=t&count=TRUE'
    expect_stdout '"rows":[["3"]]'
    get 200 '/api/changes?table=t&summary=False'
    expect_stdout '["changed","v","2","B"]'
    get 200 '/api/changes?table=t&summary=true&count=false'
    refute_stdout '"B"'
}

@test "a bad parameter gets a 400 with the reason" {
    two_days
    serve
    local path reason
    while IFS='|' read -r path reason; do
        get 400 "/api/$path"
        expect_stdout "$reason" '"hint":'
    done <<'CASES'
show|\"table\" is missing
show?table=nope|nope
show?table=t&at=soon|soon
show?table=t&known-at=99|99
show?table=t&limit=-1|limit
show?table=t&limit=10001|over 10000
show?table=t&sort=v%3BDROP|there is no column
show?table=t&table=t|twice
show?table=t&descending=maybe|true or false
show?table=t&search=%FF|not UTF-8
show?table=t%00x|not UTF-8
show?table=t&format=parquet|json or csv
show?table=t&db=other.duckdb|\"db\" is unknown
show?table=t&output=x.csv|\"output\" is unknown
history?table=t|\"key\" is missing
history?table=t&key=1&key=2|takes 1 value
changes?table=t&load=9|9
snapshots?snapshot=1|snapshot
objects?name=his.t&diff=1|--diff
times?table=t&sample=10001|over 10000
snapshot-findings?snapshot=1|snapshot
CASES
}

@test "only the page itself may ask, and only for what is listed" {
    two_days
    serve
    get 403 /api/tables --header 'Host: shop.example'
    get 403 / --header 'Host: 127.0.0.1.shop.example'
    get 403 /api/tables --header 'Origin: https://shop.example'
    get 403 /api/tables --header 'Origin: null'
    get 403 /api/tables --header 'Sec-Fetch-Site: cross-site'
    get 200 /api/tables --header "Origin: $URL"
    get 405 /api/tables --data x
    get 404 '/api/query?sql=SELECT+1'
    get 404 /../one.csv
    get 404 /warehouse.duckdb
    get 200 / --include
    expect_stdout "Content-Security-Policy: default-src 'none'; script-src 'self';" "nosniff"
    grep -q "^ *[0-9]*: 0100007F:$(printf %04X "${URL##*:}") 00000000:0000 0A" /proc/net/tcp
}

@test "no text in a download is a formula to a spreadsheet" {
    write_lines in.csv 'id,=v' '1,=1+1' '2,@SUM(A1)' '3,-5' '4," +x"' '5,"a;=b"' '6,"say ""hi"""'
    varve load t in.csv --key id
    serve
    get 200 '/api/show?table=t&format=csv'
    expect_equal "$(tr -d '\r' <<<"$output")" "$(printf '%s\n' $'\xef\xbb\xbf"id","\'=v"' \
        "\"1\",\"'=1+1\"" "\"2\",\"'@SUM(A1)\"" '"3","-5"' "\"4\",\" '+x\"" "\"5\",\"a;'=b\"" \
        '"6","say ""hi"""')"
}

@test "it serves an empty warehouse without making one, and a taken port is a clear error" {
    serve
    try_unwritten curl --silent --noproxy '*' "$URL/api/tables"
    expect_stdout '"rows":[]'
    try varve serve --port "${URL##*:}"
    expect_status 1
    expect_stderr "cannot listen on port" "hint:"
    try varve serve --port 70000
    expect_status 2
}

@test "the revision changes with each kind of write, and with nothing else" {
    two_days
    serve
    local words seen=()
    write_lines model.yml 'tables: {t: {key: [id], checks: {some: v IS NOT NULL}, source: {files: "none/*.csv"}}}'
    mkdir none
    for words in tables "undo t" "snapshot create --date 2024-01-01" "apply --model model.yml" "sync --model model.yml"; do
        # shellcheck disable=SC2086  # several words
        varve $words
        get 200 /api/revision
        seen+=("$output")
    done
    expect_equal "$(printf '%s\n' "${seen[@]}" | sort -u | wc -l)" 5
    varve verify
    get 200 /api/revision
    expect_rows "${seen[-1]}"
}

@test "status answers with its rows when a table is late, by the model file as it is now" {
    two_days
    serve
    get 200 /api/status
    expect_stdout '["t","ok"'
    write_lines varve.yml 'tables: {t: {key: [id], every: 1 day}}'
    varve apply # which waits until the server has let go of a file
    get 200 /api/status
    expect_stdout '["t","late"'
}

@test "a writer gets its turn while requests never end" {
    two_days
    serve
    curl --silent --noproxy '*' --output /dev/null "$URL/api/show?table=t&offset=[0-999999]" >/dev/null 3>&- &
    local client=$!
    try varve undo t --wait 50
    kill "$client"
    expect_status 0
}
