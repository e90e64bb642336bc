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

as_postgres() {
    local programs=(/usr/lib/postgresql/*/bin) prefix=()
    if [[ $EUID -eq 0 ]]; then
        prefix=(setpriv --reuid postgres --regid postgres --clear-groups)
    fi
    (cd "$SERVERS" && "${prefix[@]}" "${programs[-1]}/$1" "${@:2}")
}

postgresql_sql() {
    psql -X -q -A -t -v ON_ERROR_STOP=1 -h "$SERVERS/postgresql" -p 5432 -U admin -d postgres -c "$1"
}

start_postgresql() {
    unset "${!PG@}"
    server_folder postgresql postgres
    local folder=$SERVERS/postgresql
    as_postgres initdb -D "$folder/data" -U admin -A trust -E UTF8 --no-locale --no-sync >/dev/null
    printf '%s\n' "local all admin trust" "local all all scram-sha-256" >"$folder/data/pg_hba.conf"
    as_postgres pg_ctl -D "$folder/data" -l "$folder/log" -w start \
        -o "-c listen_addresses= -k $folder -p 5432 -c fsync=off" >/dev/null 3>&-
    postgresql_sql "CREATE ROLE reader LOGIN SUPERUSER PASSWORD '$SERVER_PASSWORD'"
}

mariadb_sql() {
    mariadb --no-defaults --socket "$SERVERS/mariadb/socket" -u root -N -B \
        --default-character-set=utf8mb4 -e "CREATE DATABASE IF NOT EXISTS shop; USE shop; $1"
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
    until mariadb_sql "SELECT 1" >/dev/null 2>&1; do
        kill -0 "$MARIADB_PID" || return
        sleep 0.1
    done
    mariadb_sql "CREATE USER reader@localhost IDENTIFIED BY '$SERVER_PASSWORD';
                 GRANT ALL ON shop.* TO reader@localhost"
}

stop_servers() {
    if [[ -e ${SERVERS:?}/postgresql/data/postmaster.pid ]]; then
        as_postgres pg_ctl -D "$SERVERS/postgresql/data" -m immediate -w stop >/dev/null
    fi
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
    if grep -qsF -- "$1" warehouse.duckdb*; then
        fail_test "the warehouse holds the password"
    fi
}
