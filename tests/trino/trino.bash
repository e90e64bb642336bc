# For the tests of the Trino client: `load trino`, after `load ../helpers`. See probe.c and proxy.py.

setup_file() {
    build_target trino_probe
}

# Sets $PORT, $CATALOG, and $URL, which has no stage.
setup() {
    common_setup
    PORT=$(<"${VARVE_TEST_TRINO:?}/port")
    URL=${VARVE_DB%%\?*}
    CATALOG=${URL##*/}
    unset TRINO_PASSWORD TRINO_TOKEN
}

teardown() {
    stop_proxy
}

# start_proxy ARGUMENT...: sets $PROXIED, which is $URL by way of the proxy. It writes proxy.log.
# shellcheck disable=SC2034
start_proxy() {
    stop_proxy
    : >proxy.log
    "$BATS_TEST_DIRNAME/proxy.py" "$PORT" "$@" >proxy.log 3>&- &
    PROXY_PID=$!
    await test -s proxy.log
    PROXIED=trino://test@127.0.0.1:$(head -n 1 proxy.log)/$CATALOG
}

stop_proxy() {
    if [[ -n ${PROXY_PID-} ]]; then
        kill "$PROXY_PID"
        wait "$PROXY_PID" || true
        PROXY_PID=
    fi
}

# await COMMAND...: until it succeeds.
await() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.1
    done
    fail_test "waited in vain for: $*"
}
