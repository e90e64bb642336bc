# Real database servers for a bats file: `load ../servers`. Each lives in the file's own scratch
# folder and listens only on a socket there. Call start_* in setup_file and stop_servers in
# teardown_file. The user `reader` has the password in $SERVER_PASSWORD; the SQL helpers use an
# administrator.

export SERVER_PASSWORD='s3cr@t/;}x'

# Not under bats's folder: a socket's path is short, and the servers' users must reach it.
server_folder() {
    if [[ -z ${SERVERS-} ]]; then
        SERVERS=$(mktemp -d /tmp/varve-servers.XXXXXX)
        export SERVERS
        chmod 755 "$SERVERS"
    fi
    mkdir -m 700 "$SERVERS/$1"
    if [[ $EUID -eq 0 ]]; then
        chown "$2" "$SERVERS/$1"
    fi
}

# Each *_session runs the statements of its standard input.
postgresql_session() {
    psql -X -q -A -t -v ON_ERROR_STOP=1 -h "$SERVERS/postgresql" -p 5432 -U admin -d postgres "$@"
}

postgresql_sql() {
    postgresql_session -c "$1"
}

# start_postgresql [OPTION...]: the options go to the server.
# shellcheck disable=SC2120
start_postgresql() {
    unset "${!PG@}"
    server_folder postgresql postgres
    "$PROJECT_ROOT/scripts/postgres-server" start "$SERVERS/postgresql" "$@"
    postgresql_sql "CREATE ROLE reader LOGIN SUPERUSER PASSWORD '$SERVER_PASSWORD'"
}

mariadb_client() {
    mariadb --no-defaults --socket "$SERVERS/mariadb/socket" -u root -N -B --default-character-set=utf8mb4 "$@"
}

mariadb_session() {
    mariadb_client shop "$@"
}

mariadb_sql() {
    mariadb_session -e "$1"
}

start_mariadb() {
    server_folder mariadb mysql
    local folder=$SERVERS/mariadb
    local options=(--no-defaults --datadir="$folder/data" --tmpdir="$folder"
        --innodb-log-file-size=4M --innodb-buffer-pool-size=16M)
    if [[ $EUID -eq 0 ]]; then
        options+=(--user=mysql)
    fi
    mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal --skip-test-db \
        >/dev/null
    /usr/sbin/mariadbd "${options[@]}" --skip-networking --socket="$folder/socket" \
        --default-time-zone=+05:00 >"$SERVERS/mariadb.log" 2>&1 3>&- &
    export MARIADB_PID=$!
    until mariadb_client -e "CREATE DATABASE shop" >/dev/null 2>&1; do
        kill -0 "$MARIADB_PID" || return
        sleep 0.1
    done
    mariadb_sql "CREATE USER reader@localhost IDENTIFIED BY '$SERVER_PASSWORD';
                 GRANT ALL ON shop.* TO reader@localhost"
}

stop_servers() {
    "$PROJECT_ROOT/scripts/postgres-server" stop "${SERVERS:?}/postgresql"
    if [[ -n ${MARIADB_PID-} ]]; then
        kill -KILL "$MARIADB_PID"
        wait "$MARIADB_PID" 2>/dev/null || true
    fi
    rm -rf "$SERVERS"
}

# write_source KIND CONNECTION QUERY [WATERMARK]: a varve.yml for the table t with the key id.
write_source() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    source:" "      $1: '$2'" \
        "      query: |" "        $3" "${4:+      watermark: $4}"
}

# refute_password TEXT: it is neither in the last output nor anywhere in the warehouse.
refute_password() {
    refute_stdout "$1" && refute_stderr "$1" || return
    if [[ $ENGINE == duckdb ]]; then
        ! grep -qsF -- "$1" warehouse.duckdb* || fail_test "the warehouse holds the password"
    else
        local rows
        rows=$("$PROJECT_ROOT/tests/warehouse.py" rows "$VARVE_DB") || return
        [[ $rows != *"$1"* ]] || fail_test "the warehouse holds the password"
    fi
}

# Empties the databases of both servers, and sets a SOURCE_* connection for each way to them.
# shellcheck disable=SC2016,SC2034
fresh_databases() {
    postgresql_sql "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public"
    mariadb_sql "DROP DATABASE shop; CREATE DATABASE shop"
    SOURCE_URL='postgresql://reader:${SERVER_PASSWORD}@/postgres?host=${SERVERS}/postgresql'
    SOURCE_PSQLODBC='Driver=PostgreSQL Unicode;Servername=${SERVERS}/postgresql;Port=5432;Database=postgres;UID=admin'
    SOURCE_MARIADB='Driver=MariaDB Unicode;Socket=${SERVERS}/mariadb/socket;Database=shop;UID=reader;PWD=${SERVER_PASSWORD}'
    # Debian's entry for psqlODBC leaves a log in /tmp for each connection.
    export ODBCSYSINI=$BATS_TEST_TMPDIR
    grep -vi '^commlog' /etc/odbcinst.ini >"$ODBCSYSINI/odbcinst.ini"
}

# write_database KIND CONNECTION [PATTERNS]: a varve.yml with the source db.
write_database() {
    write_lines varve.yml "sources:" "  db:" "    $1: '$2'" "${3:+    tables: [$3]}"
}

# await COMMAND...: until it prints something, for at most 20 seconds.
await() {
    local end=$((SECONDS + 20))
    while ((SECONDS < end)); do
        [[ -z $("$@") ]] || return 0
        sleep 0.05
    done
    fail_test "waited in vain for: $*"
}

# expect_cancelled SQL_HELPER QUERY ARGUMENT...: Ctrl-C, once QUERY finds varve's statement on the
# server, soon ends both varve and that statement. The statement would take a minute.
expect_cancelled() {
    local started=$SECONDS code=0
    env --default-signal=INT varve "${@:3}" 2>cancelled.txt 3>&- &
    local pid=$!
    await "$1" "$2" || return
    kill -INT "$pid"
    wait "$pid" || code=$?
    await "$1" "SELECT 1 FROM (SELECT 1) one WHERE NOT EXISTS ($2)" || return
    expect_equal "$code $((SECONDS - started < 20))" "130 1"
}
