# A PostgreSQL server as the source db, with the tables a and b: `load source`.
# shellcheck disable=SC2016,SC2154  # ${NAME} is for varve to expand; bats sets output

load "${BASH_SOURCE[0]%/*}/../../helpers"
load "${BASH_SOURCE[0]%/*}/../../servers"

URL='postgresql://reader:${SERVER_PASSWORD}@/postgres?host=${SERVERS}/postgresql'

setup_file() {
    start_postgresql
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    source_sql "DROP SCHEMA IF EXISTS public, x CASCADE; CREATE SCHEMA public; CREATE SCHEMA x;
        CREATE TABLE a (id int PRIMARY KEY, v text); INSERT INTO a VALUES (1, 'a'), (2, 'b');
        CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a); INSERT INTO b VALUES (1, 1)"
    DAY=0
    model
}

source_sql() {
    postgresql_sql "SET client_min_messages = error; $1"
}

# model LINE...: a varve.yml in which these lines follow the url of db.
# shellcheck disable=SC2120
model() {
    write_lines varve.yml "sources:" "  db:" "    url: '$URL'" "$@"
}

# night STATUS ARGUMENT...: syncs on the next day of January, and expects that status.
night() {
    DAY=$((DAY + 1))
    try varve sync --at "$(printf '2024-01-%02d' "$DAY")" --format csv "${@:2}"
    expect_status "$1"
}

# expect_loads TABLE,ADDED,CHANGED,REMOVED...: what the last sync printed.
expect_loads() {
    expect_equal "$(tail -n +2 <<<"$output" | cut -d, -f2,13-15 | xargs)" "$*"
}

# expect_states TABLE,STATE...
expect_states() {
    expect_equal "$(varve status --format csv 2>/dev/null | tail -n +2 | cut -d, -f1,2 | xargs)" "$*"
}
