# Shared by the tests of remote files. The servers of a bats file live in $SERVERS; see server.py.

# Not under bats's folder, which the user of the SSH server cannot reach.
make_server_folder() {
    SERVERS=$(mktemp -d /tmp/varve-servers.XXXXXX)
    export SERVERS
    chmod 755 "$SERVERS"
}

# start_own_server MODE [PORT]: prints its port.
start_own_server() {
    local port
    read -r port < <(
        python3 "$BATS_TEST_DIRNAME/server.py" "$SERVERS" "$@" 2>>"$SERVERS/log" 3>&- &
        echo $! >>"$SERVERS/pids"
    ) || return
    echo "$port"
}

stop_own_servers() {
    [[ ! -e $SERVERS/pids ]] || xargs kill <"$SERVERS/pids"
    rm -rf "${SERVERS:?}"
}

# Nothing of the caller's logins, proxies or certificates is used.
remote_setup() {
    common_setup
    unset "${!AWS_@}" "${!VARVE_SSH_@}" SSH_AUTH_SOCK CURL_CA_BUNDLE SSL_CERT_FILE SSL_CERT_DIR
    export HOME=$BATS_TEST_TMPDIR/home no_proxy='*'
    mkdir "$HOME"
    rm -f "$SERVERS/stalled"
    : >"$SERVERS/faults"
    forget_requests
}

forget_requests() {
    : >"$SERVERS/requests"
    : >"$SERVERS/connections"
}

# fault TIMES PATTERN FAULT [ARGUMENT]
fault() {
    echo "$*" >>"$SERVERS/faults"
}

# fault_that_runs before|during PATTERN COMMAND
fault_that_runs() {
    echo "$3" >"$PWD/fault.sh"
    fault 1 "$2" "$1" "$PWD/fault.sh"
}

# expect_requests COUNT PATTERN
expect_requests() {
    [[ $(grep -cE -- "$2" "$SERVERS/requests") -eq $1 ]] ||
        fail_test "expected $1 requests like $2 among:" "$(<"$SERVERS/requests")"
}

# write_files_source FILES [SETTING...]: a varve.yml for the table t with the key id.
write_files_source() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    source:" "      files: '$1'"
    (($# == 1)) || printf '      %s\n' "${@:2}" >>varve.yml
}

# expect_sources LINE...: the `source` of each load of t.
expect_sources() {
    expect_query "SELECT source FROM varve_meta.loads ORDER BY load_id" "$@"
}
