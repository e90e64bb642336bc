#!/usr/bin/env bats
# One https:// address, served by server.py.
# shellcheck disable=SC2016,SC2030,SC2031  # varve expands ${NAME} itself; each test has its own variables

load ../../helpers
load ../../servers
load remote

setup_file() {
    make_server_folder
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=varve-test \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$SERVERS/key.pem" -out "$SERVERS/ca.pem" 2>/dev/null
    cat "$SERVERS"/{key,ca}.pem >"$SERVERS/server.pem"
    HOST=127.0.0.1:$(start_own_server https)
    OTHER_HOST=127.0.0.1:$(start_own_server https)
    export HOST OTHER_HOST WWW=$SERVERS/www
}

teardown_file() {
    stop_own_servers
}

setup() {
    remote_setup
    export CURL_CA_BUNDLE=$SERVERS/ca.pem
    rm -rf "$WWW" && mkdir "$WWW"
    write_lines "$WWW/t.csv" id,v 1,a 2,b
    touch -d "2024-01-01 UTC" "$WWW/t.csv"
}

@test "an address is loaded over one connection, dated by its mtime or its decoded name" {
    varve load t "https://$HOST/t.csv" --key id --at mtime
    expect_requests 1 ^GET
    expect_equal "$(wc -l <"$SERVERS/connections")" 1
    printf 'id,v\n1,c\n2,b\n' | gzip >"$WWW/t 2024-01-02.csv.gz"
    varve load t "https://$HOST/t%202024-01-02.csv.gz" --at name
    expect_versions 1,a,1,2 1,c,2, 2,b,1,
    expect_sources t.csv "t 2024-01-02.csv.gz"
}

@test "the certificate is verified, and http is refused" {
    unset CURL_CA_BUNDLE
    try_unwritten varve load t "https://$HOST/t.csv" --key id
    expect_status 1
    expect_stderr certificate CURL_CA_BUNDLE
    try_unwritten varve load t "http://$HOST/t.csv?sig=hush" --key id
    expect_status 2
    expect_stderr "plain http://" hint:
    refute_stderr hush
    expect_requests 0 .
    SSL_CERT_FILE=$SERVERS/ca.pem varve load t "https://$HOST/t.csv" --key id
}

@test "a redirect goes only to https, and the login stays with its host" {
    fault 9 ,/away redirect "https://$OTHER_HOST/t.csv"
    fault 9 ,/plain redirect "http://$OTHER_HOST/t.csv?sig=hush"
    try_unwritten varve load t "https://$HOST/plain" --key id
    expect_status 1
    expect_stderr "redirects to an address that is not https://"
    refute_stderr hush
    SECRET=p@ss/word varve load t 'https://ada:${SECRET}@${HOST}/away' --key id
    expect_requests 1 "^GET /away Authorization: Basic $(printf ada:p@ss/word | base64)"
    expect_requests 0 "/t.csv.*Authorization"
}

@test "a server that refuses HEAD is asked for one byte" {
    fault 9 HEAD status 403
    varve load t "https://$HOST/t.csv?X-Amz-Signature=a%2Fb" --key id --at mtime
    expect_versions 1,a,1, 2,b,1,
    expect_requests 1 '^GET /t.csv\?X-Amz-Signature=a%2Fb$'
}

@test "a server that tells no time can be loaded, but not by mtime" {
    fault 9 . bare
    try_unwritten varve load t "https://$HOST/t.csv" --key id --at mtime
    expect_status 1
    expect_stderr "does not tell when https://$HOST/t.csv was modified" hint:
    varve load t "https://$HOST/t.csv" --key id --at 2024-01-03
    expect_versions 1,a,3, 2,b,3,
}

@test "load, init and import neither print nor store a password or a query" {
    local address="https://ada:hush@$HOST/t.csv?hush&sig=hush"
    export VARVE_TRACE=2
    try varve init "$address"
    expect_status 0
    expect_stderr "varve load t https://ada@$HOST/t.csv"
    refute_password hush
    expect_requests 1 '^GET /t.csv\?hush&sig=hush Authorization'
    rm varve.yml
    try varve load t "$address" --key id
    expect_status 0
    refute_password hush
    write_lines "$WWW/t.csv" id,v,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to 1,a,x,2024-01-01,2024-01-01,
    try varve import u "$address" --key id --style dbt
    expect_status 0
    refute_password hush
    expect_sources t.csv t.csv
    fault 9 . status 403
    try varve load t "$address"
    expect_status 1
    expect_stderr "cannot read https://ada@$HOST/t.csv: the server answers HTTP 403" expired
    refute_password hush
}

@test "what may pass is tried again, and a missing file is not" {
    fault 1 HEAD status 429
    fault 1 GET status 503
    fault 1 GET cut
    varve load t "https://$HOST/t.csv" --key id --at mtime
    expect_versions 1,a,1, 2,b,1,
    forget_requests
    try_unwritten varve load t "https://$HOST/absent.csv"
    expect_status 1
    expect_stderr "cannot read https://$HOST/absent.csv: there is no such file"
    expect_requests 1 ^GET
}

@test "a download that is always cut loads nothing" {
    fault 9 GET cut
    try_unwritten varve load t "https://$HOST/t.csv" --key id
    expect_status 1
    expect_stderr "cannot read https://$HOST/t.csv" "tried several times"
    expect_requests 5 ^GET
}

@test "a file that changes before or during its download loads nothing" {
    fault_that_runs before GET "sed -i s/a/x/ $WWW/t.csv"
    try_refused varve load t "https://$HOST/t.csv" --key id
    expect_stderr "https://$HOST/t.csv changed while it was being read"
    fault_that_runs during GET "sed -i s/b/y/ $WWW/t.csv"
    try_refused varve load t "https://$HOST/t.csv" --key id
    expect_stderr "changed while it was being read"
}

@test "an interrupt ends a download" {
    fault 1 GET stall
    varve load t "https://$HOST/t.csv" --key id 2>stderr 3>&- &
    until [[ -e $SERVERS/stalled ]]; do
        kill -0 $!
        sleep 0.05
    done
    local started=$SECONDS
    kill -TERM $!
    wait $! || true
    grep -q interrupted stderr
    ((SECONDS - started < 10))
    expect_no_file warehouse.duckdb
}

@test "sync takes the file once it is ready, and again when it changes, and keeps no secret" {
    export TOKEN='hush&' VARVE_TRACE=2
    write_files_source "https://ada:hush@$HOST/t.csv?sig=hush&token=\${TOKEN}" "ready: .done"
    varve sync 2>/dev/null
    expect_requests 0 '^GET /t.csv\?'
    touch "$WWW/t.csv.done"
    try varve sync
    expect_status 0
    refute_password hush
    try varve sync
    expect_rows
    expect_requests 1 '^GET /t.csv\?sig=hush&token=hush%26 '
    write_lines "$WWW/t.csv" id,v 1,c 2,b
    touch -d "2024-01-01 UTC" "$WWW/t.csv"
    try varve sync
    expect_stderr "replaced load 1"
    fault 9 . status 403
    try varve sync
    expect_status 1
    refute_password hush
    unset VARVE_TRACE
    expect_versions 1,c,1, 2,b,1,
    rm varve.yml
    try varve sync
    expect_stderr "not kept in the warehouse"
}
