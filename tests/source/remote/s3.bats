#!/usr/bin/env bats
# s3:// against SeaweedFS, behind the proxy of server.py. Each test has a folder of its own, $DROP.
# shellcheck disable=SC2016,SC2030,SC2031  # varve expands ${NAME} itself; each test has its own variables

load ../../helpers
load ../../servers
load remote

setup_file() {
    make_server_folder
    S3_PORT=$("$PROJECT_ROOT/scripts/s3-server" start "$SERVERS/s3")
    PROXY=http://127.0.0.1:$(start_own_server http "$S3_PORT")
    export S3_PORT PROXY
    # Early, since sync reads a file again that was younger than two seconds.
    BATS_TEST_NUMBER=aged put t_2024-01-01.csv id,v 1,a
    export AGED_AT=$((EPOCHSECONDS + 3))
}

teardown_file() {
    "$PROJECT_ROOT/scripts/s3-server" stop "$SERVERS/s3"
    stop_own_servers
}

setup() {
    remote_setup
    export AWS_ENDPOINT_URL=$PROXY AWS_ACCESS_KEY_ID=admin AWS_SECRET_ACCESS_KEY=s3-secret
    export DROP=s3://drop/$BATS_TEST_NUMBER
}

# put ESCAPED_KEY [LINE...]
put() {
    { (($# == 1)) || printf '%s\n' "${@:2}"; } |
        curl -fsS -o /dev/null --aws-sigv4 aws:amz:us-east-1:s3 -u admin:s3-secret -X PUT --data-binary @- \
            -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' -H 'Content-Type: text/csv' \
            "http://127.0.0.1:$S3_PORT/drop/$BATS_TEST_NUMBER/$1"
}

# put_in_fault before|during ESCAPED_KEY LINE...
put_in_fault() {
    fault_that_runs "$1" "GET,.*/$2" "$(declare -f put; declare -p S3_PORT BATS_TEST_NUMBER); put ${*:2}"
}

@test "a pattern is a series over one connection, and its star stays in its folder" {
    put t_2024-01-01.csv id,v 1,a
    put t_2024-01-02.csv id,v 1,b
    put t_old/t_2024-01-03.csv id,v 1,c
    put u_2024-01-04.csv id,v 1,d
    varve load t '${DROP}/t_*.csv' --key id --at name
    expect_versions 1,a,1,2 1,b,2,
    expect_sources t_2024-01-01.csv t_2024-01-02.csv
    expect_equal "$(wc -l <"$SERVERS/connections")" 1
    varve load t "$DROP/t_o?d/*.csv" --at name
    expect_versions 1,a,1,2 1,b,2,3 1,c,3,
    try varve load t "$DROP/v_*.csv"
    expect_status 1
    expect_stderr "no file matches the pattern $DROP/v_*.csv"
}

@test "a prefix is a folder, with columns, bookkeeping and any key" {
    put "t/city%3DOslo/a%20b%2Bc.csv" id,v 1,a
    put "t/city%3DTroms%C3%B8/100%25%20%26%20%5B1%5D.csv" id,v 2,b
    put t/_SUCCESS
    put t/other/c.csv id,v 3,c
    put t2/d.csv id,v 4,d
    try varve load t "$DROP/t" --key id
    expect_status 0
    expect_stderr "the folder $DROP/t/other is left out"
    expect_query "SELECT id, city FROM his.t ORDER BY id" 1,Oslo 2,Tromsø
    varve load u "$DROP/t/city=Tromsø/100% & [1].csv" --key id --at mtime
    try varve init "$DROP/t/" --dry-run
    expect_stdout "  t:" city
    put t/_delta_log/0.json {}
    try_refused varve load t "$DROP/t/"
    expect_stderr "Delta Lake"
}

@test "a listing has more than one page" {
    put "t_2024-01-01_[1000-2010].txt"
    put t_2024-01-01_0.csv id,v 1,a
    put t_2024-01-01_9.csv id,v 2,b
    varve load t "$DROP/t_*.csv" --key id --at 2024-01-01
    expect_versions 1,a,1, 2,b,1,
    expect_requests 1 continuation-token
    fault 1 continuation-token body "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"
    try_unwritten varve load t "$DROP/t_*.csv"
    expect_status 1
    expect_stderr "not a whole S3 listing"
}

@test "a standing part is fetched again when its delivery gets a new one" {
    put t_2024-01-01_001.csv id,v 1,a
    put t_2024-01-01_002.csv id,v 2,b
    varve load t "$DROP/t_2024-01-01_001.csv" --key id --at name
    try varve load t "$DROP/t_2024-01-01_002.csv" --at name
    expect_status 0
    expect_stderr "$DROP/t_2024-01-01_001.csv is loaded again"
    expect_versions 1,a,1, 2,b,1,
}

@test "a profile gives the login, the token, the region and the endpoint" {
    put t.csv id,v 1,a
    unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY
    mkdir "$HOME/.aws"
    write_lines "$HOME/.aws/credentials" "[default]" "aws_access_key_id=other" "aws_secret_access_key=other" \
        "[etl]" "; a remark" "aws_access_key_id = admin" "aws_secret_access_key = s3-secret"
    write_lines config "[profile etl]" "region = eu-north-1" "[profile sso]" "sso_session = x"
    export AWS_CONFIG_FILE=$PWD/config
    AWS_PROFILE=etl varve load t "$DROP/t.csv" --key id
    expect_requests 1 "^GET [^?]*/t.csv .*Credential=admin/[0-9]+/eu-north-1/s3/"
    AWS_PROFILE=sso try varve load t "$DROP/t.csv"
    expect_status 2
    expect_stderr sso_session export-credentials
    AWS_PROFILE=absent try varve load t "$DROP/t.csv"
    expect_status 2
    expect_stderr "the AWS profile absent is neither in"
    echo "aws_session_token = hush" >>"$HOME/.aws/credentials"
    AWS_PROFILE=etl VARVE_TRACE=2 try varve load t "$DROP/t*"
    expect_requests 1 "SignedHeaders=[^ ]*x-amz-security-token.* x-amz-security-token: hush"
    refute_password hush
}

@test "a wrong login or bucket is reported at once" {
    AWS_SECRET_ACCESS_KEY=hush try_unwritten varve load t "$DROP/*.csv" --key id
    expect_status 1
    expect_stderr "cannot read $DROP/: the server answers HTTP 403 (SignatureDoesNotMatch)" credentials
    refute_stderr hush
    expect_requests 1 .
    AWS_ACCESS_KEY_ID='' AWS_SECRET_ACCESS_KEY='' try varve load t "$DROP/t.csv" --key id
    expect_stderr "no credentials were found"
    try varve load t s3://absent/t.csv --key id
    expect_status 1
    expect_stderr NoSuchBucket "check the bucket's name"
    try varve load t s3://admin:hush@drop/t.csv --key id
    expect_status 2
    refute_stderr hush
}

@test "one object needs no right to list" {
    put t.csv id,v 1,a
    AWS_ACCESS_KEY_ID=getter varve load t "$DROP/t.csv" --key id --at 2024-01-01
    expect_versions 1,a,1,
}

@test "what may pass is tried again" {
    put t.csv id,v 1,a 2,b
    fault 1 list-type status 503
    fault 1 'GET,[^?]*t.csv' cut
    fault 1 HEAD status 500
    varve load t "$DROP/t.csv" --key id --at 2024-01-01
    expect_versions 1,a,1, 2,b,1,
}

@test "an object that changes before or during its download loads nothing" {
    put t.csv id,v 1,a
    put_in_fault before t.csv id,v 1,b
    try_refused varve load t "$DROP/t.csv" --key id
    expect_stderr "$DROP/t.csv changed while it was being read"
    put_in_fault during t.csv id,v 1,c
    try_refused varve load t "$DROP/t.csv" --key id
    expect_stderr "changed while it was being read"
}

@test "sync takes what is ready, once, and a changed object replaces its load" {
    BATS_TEST_NUMBER=aged
    write_files_source 's3://drop/aged/t_*' "at: name" "ready: .done"
    put t_2024-01-01.done
    put t_2024-01-02.csv id,v 1,b
    sleep $((AGED_AT > EPOCHSECONDS ? AGED_AT - EPOCHSECONDS : 0))
    varve sync
    expect_versions 1,a,1,
    forget_requests
    try varve sync
    expect_status 0
    expect_rows
    expect_requests 0 '^(GET|HEAD) [^?]*csv'
    put t_2024-01-01.csv id,v 1,x
    put t_2024-01-02.csv.done
    VARVE_TRACE=2 try varve sync
    expect_stderr "s3://drop/aged/t_2024-01-01.csv changed, and replaced load 1"
    refute_password s3-secret
    expect_versions 1,x,1,2 1,b,2,
}

@test "for sync an empty prefix is no news, and a missing bucket a failure" {
    write_files_source "$DROP/t_*.csv"
    try varve sync
    expect_status 0
    expect_rows
    expect_equal "${stderr-}" ""
    write_files_source "s3://absent/t_*.csv"
    try varve sync
    expect_status 1
    expect_stderr NoSuchBucket hint:
}
