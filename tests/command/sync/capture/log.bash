# The source of ../source.bash, with `capture: log`: `load log`.
# shellcheck disable=SC2154  # bats sets output

load ../source

setup_file() {
    start_postgresql -c wal_level=logical -c max_prepared_transactions=3
}

setup() {
    common_setup
    source_sql "DROP SCHEMA IF EXISTS public, x CASCADE; CREATE SCHEMA public; CREATE SCHEMA x;
        CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')"
    captured
}

teardown() {
    [[ -z ${FOLLOWER-} ]] || kill -KILL "$FOLLOWER" 2>/dev/null || true
    postgresql_session >/dev/null <<<"SELECT pg_terminate_backend(active_pid, 5000) FROM pg_replication_slots;
        SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots;
        SELECT 'DROP PUBLICATION ' || pubname FROM pg_publication \\gexec"
}

# captured LINE...: a varve.yml in which these lines follow the source.
# shellcheck disable=SC2120
captured() {
    model "    capture: log" "$@"
}

# commits STATEMENT...: each in a transaction of its own.
commits() {
    printf '%s;\n' "$@" | postgresql_session
}

# sync STATUS ARGUMENT...
sync() {
    try varve sync "${@:2}"
    expect_status "$1"
}

# expect_story TABLE COLUMNS ROW...: its versions in order. A row ends in whether it is open.
expect_story() {
    expect_query "SELECT $2, _valid_to IS NULL FROM his.$1 ORDER BY id, _version" "${@:3}"
}

# expect_left SLOTS PUBLICATIONS: how many the source has.
expect_left() {
    expect_equal "$(source_sql "SELECT (SELECT count(*) FROM pg_replication_slots), count(*) FROM pg_publication")" "$1|$2"
}
