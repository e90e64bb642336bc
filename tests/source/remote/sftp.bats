#!/usr/bin/env bats
# sftp:// against OpenSSH, behind the relay of server.py. $DROP is the address of the folder $FILES.
# shellcheck disable=SC2016  # varve expands ${NAME} itself

load ../../helpers
load ../../servers
load remote

setup_file() {
    make_server_folder
    PORT=$("$PROJECT_ROOT/scripts/sftp-server" start "$SERVERS/ssh")
    PORT=$(start_own_server tcp "$PORT")
    export PORT FILES=$SERVERS/ssh/home/drop
    ssh-keygen -q -t ed25519 -N '' -f "$SERVERS/key"
    cat "$SERVERS/key.pub" >>"$SERVERS/ssh/authorized_keys"
}

teardown_file() {
    "$PROJECT_ROOT/scripts/sftp-server" stop "$SERVERS/ssh"
    stop_own_servers
}

setup() {
    remote_setup
    umask 022
    DROP=sftp://tester@127.0.0.1:$PORT$FILES
    rm -rf "$FILES" && mkdir "$FILES" "$HOME/.ssh"
    cp "$SERVERS/key" "$HOME/.ssh/id_ed25519"
    known_line "$SERVERS/ssh/host_ed25519.pub" >"$HOME/.ssh/known_hosts"
    write_lines "$FILES/t.csv" id,v 1,a
    touch -d "2024-01-01 UTC" "$FILES/t.csv"
}

# known_line PUBLIC_KEY [HOST]
known_line() {
    echo "${2:-[127.0.0.1]:$PORT} $(<"$1")"
}

logins() {
    grep -c Accepted "$SERVERS/ssh/log" || true
}

@test "a pattern is a series by mtime, over one connection" {
    write_lines "$FILES/t @ø#%.csv" id,v 1,b
    touch -d "2024-01-02 UTC" "$FILES/t @ø#%.csv"
    local before
    before=$(logins)
    varve load t "$DROP/t*.csv" "$DROP/t @ø#%.csv" --key id --at mtime --dry-run
    expect_equal "$(logins)" $((before + 1))
    varve load t "sftp://tester@127.0.0.1:$PORT/~/drop/t*.csv" --key id --at mtime
    expect_versions 1,a,1,2 1,b,2,
    expect_sources t.csv "t @ø#%.csv"
}

@test "a folder has columns, and links are treated as on this machine" {
    mkdir -p "$FILES"/t/{city=Oslo,other}
    write_lines "$FILES/t/city=Oslo/a.csv" id,v 2,b
    ln -s ../../t.csv "$FILES/t/city=Oslo/linked.csv"
    ln -s city=Oslo "$FILES/t/city=Bergen"
    touch "$FILES/t/_SUCCESS"
    try varve load t "$DROP/t" --key id
    expect_status 0
    expect_stderr "$DROP/t/other is left out" "$DROP/t/city=Bergen is left out"
    expect_query "SELECT id, city FROM his.t ORDER BY id" 1,Oslo 2,Oslo
}

@test "a file needs no right to list its folder, and what is missing is named" {
    try varve load t "$DROP/absent/*.csv" --key id
    expect_status 1
    expect_stderr "cannot read $DROP/absent/" "/~/"
    try varve load t "$DROP/absent.csv" --key id
    expect_stderr "cannot read $DROP/absent.csv: there is no such file"
    chmod 111 "$FILES"
    try varve load t "$DROP/t.csv" --key id
    chmod 755 "$FILES"
    expect_status 0
}

@test "a host that is unknown, revoked or has another key is refused" {
    local before hosts=$HOME/.ssh/known_hosts
    before=$(logins)
    known_line "$SERVERS/ssh/host_ed25519.pub" "@revoked *" >>"$hosts"
    try_unwritten varve load t "$DROP/t.csv" --key id
    expect_status 1
    expect_stderr "the host [127.0.0.1]:$PORT is not in $hosts" "ssh-keyscan -p $PORT 127.0.0.1"
    rm "$hosts"
    try_unwritten varve load t "$DROP/t.csv" --key id
    expect_stderr "is not in $hosts"
    known_line "$SERVERS/key.pub" >"$hosts"
    try_unwritten varve load t "$DROP/t.csv" --key id
    expect_status 1
    expect_stderr "the key of [127.0.0.1]:$PORT is not the one in $hosts" hint:
    expect_equal "$(logins)" "$before"
}

@test "a hashed known_hosts may start with another host's kind of key" {
    known_line "$SERVERS/key.pub" elsewhere >hosts
    known_line "$SERVERS/ssh/host_ecdsa.pub" >>hosts
    ssh-keygen -q -H -f hosts
    rm "$HOME/.ssh/known_hosts"
    VARVE_SSH_KNOWN_HOSTS=hosts varve load t "$DROP/t.csv" --key id
}

@test "each of the usual keys is tried, and a named one may have a passphrase" {
    rm "$HOME/.ssh/id_ed25519"
    try varve load t "$DROP/t.csv" --key id
    expect_stderr "refused the login" "name a key in VARVE_SSH_KEY"
    ssh-keygen -q -t ed25519 -N '' -f "$HOME/.ssh/id_ed25519"
    try varve load t "$DROP/t.csv" --key id
    expect_status 1
    expect_stderr "sftp://tester@127.0.0.1:$PORT refused the login" "an RSA key"
    # Not an ECDSA key, whose reading leaks in libssh2 1.10 and so fails under the sanitizers.
    ssh-keygen -q -t ed25519 -N '' -f "$HOME/.ssh/id_ecdsa"
    ssh-keygen -q -t ed25519 -a 1 -N phrase -f locked
    cat "$HOME/.ssh/id_ecdsa.pub" locked.pub >>"$SERVERS/ssh/authorized_keys"
    varve load t "$DROP/t.csv" --key id
    rm "$HOME"/.ssh/id_*
    VARVE_SSH_KEY=locked VARVE_SSH_PASSPHRASE=phrase varve load t "$DROP/t.csv"
}

@test "a password is neither printed nor stored" {
    export VARVE_TRACE=2
    try varve load t "sftp://tester:p@ss/word@127.0.0.1:$PORT$FILES/t.csv" --key id
    expect_status 2
    expect_stderr %40
    refute_stderr ss/word
    try varve load t "sftp://tester:hush@127.0.0.1:$PORT$FILES/t.csv" --key id
    expect_stderr "refused the login" "check the user and the password"
    refute_stderr hush
    export SECRET=p@ss/word
    try varve init 'sftp://tester:${SECRET}@127.0.0.1:${PORT}${FILES}/*.csv'
    expect_stderr "varve load t $DROP/t.csv"
    try varve load t 'sftp://tester:${SECRET}@127.0.0.1:${PORT}${FILES}/t.csv'
    expect_status 0
    refute_password p@ss
    refute_password p%40ss
}

@test "a cut download starts again, and a file that grows meanwhile loads nothing" {
    seq -f '%g,abcdefghijklmnopqrstuvwxyz' 2 30000 >>"$FILES/t.csv"
    fault_that_runs during TCP "echo 0,z >>$FILES/t.csv"
    try_refused varve load t "$DROP/t.csv" --key id
    expect_stderr "$DROP/t.csv changed while it was being read"
    fault 1 TCP cut
    varve load t "$DROP/t.csv" --key id
    expect_query "SELECT count(*) FROM his.t" 30001
    expect_equal "$(grep -c '^0 TCP' "$SERVERS/faults")" 2
}

@test "sync takes what is ready, downloads it once, and keeps no password" {
    write_files_source "sftp://tester:p%40ss%2Fword@127.0.0.1:$PORT$FILES/*" "ready: .done"
    seq -f '%g,abcdefghijklmnopqrstuvwxyz' 2 30000 >>"$FILES/t.csv"
    touch -d "2024-01-01 UTC" "$FILES"/t.{csv,done}
    write_lines "$FILES/unready.csv" id,v 1,u
    varve sync
    fault 1 TCP cut
    try varve sync
    expect_status 0
    expect_rows
    expect_equal "$(<"$SERVERS/faults")" "1 TCP cut"
    : >"$SERVERS/faults"
    sed -i s/^1,a$/1,mended/ "$FILES/t.csv"
    touch -d "2024-01-01 UTC" "$FILES/t.csv"
    VARVE_TRACE=2 try varve sync
    expect_stderr "$DROP/t.csv changed, and replaced load 1"
    refute_password p%40ss
    expect_query "SELECT v FROM his.t WHERE id = '1'" mended
}
