#!/usr/bin/env bats
# URLs, TLS and logins, on the real coordinator's HTTPS port.
# shellcheck disable=SC2016  # varve expands ${NAME} itself

load ../helpers
load trino

# tls_url USER_PART [PARAMETER]
tls_url() {
    echo "trino://${1}127.0.0.1:$((PORT + 2))/$CATALOG?ca_file=$VARVE_TEST_TRINO/login/ca.pem${2:+&$2}"
}

# token USER [KEY_FILE]
token() {
    python3 -c 'import base64, hmac, json, sys
def encoded(data): return base64.urlsafe_b64encode(data).rstrip(b"=")
signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256"}, {"sub": sys.argv[1]}))
key = base64.b64decode(open(sys.argv[2]).read())
print((signed + b"." + encoded(hmac.digest(key, signed, "sha256"))).decode())' \
        "$1" "${2:-$VARVE_TEST_TRINO/login/jwt.key}"
}

# expect_user URL USER
expect_user() {
    try trino_probe "$1" query "SELECT current_user AS u"
    expect_rows u:text "$2"
}

@test "a password comes from the URL, a variable in it, or TRINO_PASSWORD" {
    local password escaped
    password=$(<"$VARVE_TEST_TRINO/login/password")
    escaped=${password/@/%40}
    expect_user "$(tls_url "test:${escaped/\//%2F}@")" test
    SECRET=$password expect_user "$(tls_url 'test:${SECRET}@')" test
    TRINO_PASSWORD=$password expect_user "$(tls_url test@)" test
}

@test "a token names the user" {
    expect_user "$(tls_url "" "token=$(token etl)")" etl
    TRINO_TOKEN=$(token nightly) expect_user "$(tls_url "")" nightly
}

@test "a wrong or missing login is explained, and not printed" {
    local url
    openssl rand -base64 48 >other.key
    for url in "$(tls_url test:hunter2@)" "$(tls_url "" "token=$(token etl other.key)")" "$(tls_url test@)"; do
        try varve --db "$url" log
        expect_status 1
        expect_stderr "refused the login (HTTP 401)" "hint: check the user"
        refute_stderr hunter2
        refute_stderr eyJ
    done
}

@test "the certificate must be trusted, and name the host" {
    local url
    url=$(tls_url test:hunter2@)
    for url in "${url%%\?*}" "${url/127.0.0.1/localhost}" "${url/ca.pem/absent.pem}"; do
        try varve --db "$url" log
        expect_status 1
        expect_stderr "cannot connect to Trino" "ca_file=PATH"
    done
}

@test "no secret is sent without TLS" {
    start_proxy none
    try varve --db "${PROXIED/test@/test:hunter2@}?tls=off" log
    expect_status 2
    expect_stderr "never sent without TLS"
    try varve --db "$PROXIED?token=hunter2&tls=off" log
    expect_status 2
    expect_equal "$(grep -c ^POST proxy.log)" 0

    TRINO_PASSWORD=hunter2 try varve --db "$(tls_url test@ | sed "s/:$((PORT + 2))/:$PORT/; s/?.*//")" log
    expect_stderr "cannot connect to Trino at https://" "HTTPS port"
    TRINO_PASSWORD=hunter2 expect_user "$URL?tls=off" test
}

@test "a faulty URL is refused with a hint, and its password is not printed" {
    local url server=127.0.0.1:$PORT
    for url in "test:hunter2@$server" "test:hunter2@$server/c?stag=x" "test:hunter2@x@$server/c" \
        "test:12/hunter2@$server/c" "test:12/c?hunter2=x@$server/c" "test:hunter2%@$server/c" \
        "test:hunter2@127.0.0.1:99999/c" "test:hunter2@$server/c?token=t" "$server/c?password=hunter2" \
        "$server/c?tls=maybe" "$server/c?retry=soon" "$server/c?stage_catalog=hive" \
        "a%0D%0Ab@$server/c" "test:\${VARVE_NOT_SET}@$server/c"; do
        try varve --db "trino://$url" log
        expect_status 2
        expect_stderr "hint:"
        refute_stderr hunter2
    done
}
