# The PostgreSQL driver: logins, TLS and lost connections.
# shellcheck disable=SC2016,SC2154

load postgres

# url_for USER[:PASSWORD]: of this test's database.
url_for() {
    echo "${VARVE_DB/owner@/$1@}"
}

@test "the password comes from PGPASSWORD, .pgpass or a variable in the URL" {
    PGPASSWORD=$SERVER_PASSWORD varve load t one.csv --key id --db "$(url_for reader)"
    (umask 077 && echo "*:*:*:reader:$SERVER_PASSWORD" >pgpass)
    PGPASSFILE=pgpass varve log --db "$(url_for reader)"
    VARVE_TRACE=2 try varve load t two.csv --db "$(url_for 'reader:${SERVER_PASSWORD}')"
    expect_status 0
    VARVE_DB=$(url_for admin) refute_password s3cr
}

@test "each failed login has its hint, and none shows the password" {
    local url
    url=$(url_for reader:hush-hush)
    local cases=("$url" PGPASSWORD "$(url_for reader)" PGPASSWORD
        "${url/port=5432/port=1}" "server is running" "$url&nonsense=hush-hush" percent-encoded
        "$(url_for reader:hush-hush%zz)" percent-encoded "$(url_for reader:hush@hush-hush)" %40
        "$(url_for 'reader:${NOT_SET}')" "export NOT_SET"
        "postgresql://owner:hush-hush@/absent?host=$SERVERS/postgresql" createdb)
    set -- "${cases[@]}"
    while [[ $# -gt 0 ]]; do
        try varve load t one.csv --key id --db "$1"
        [[ $status -eq 1 || $status -eq 2 ]]
        expect_stderr "hint:" "$2"
        refute_stderr hush
        shift 2
    done
}

@test "the model does not show the warehouse's password" {
    varve load t one.csv --key id
    write_lines varve.yml "warehouse: $(url_for owner:hush-hush)" "tables: {t: {key: [id]}}"
    VARVE_DB='' try varve model
    expect_status 0
    refute_password hush
}

@test "a role without rights is told which it needs" {
    postgresql_sql "CREATE ROLE guest LOGIN PASSWORD 'guest'"
    try_unwritten varve load t one.csv --key id --db "$(url_for guest:guest)"
    expect_status 1
    expect_stderr "permission denied" "CREATE and TEMPORARY"
}

@test "a database that is not UTF-8 is refused" {
    postgresql_sql "CREATE DATABASE latin OWNER owner ENCODING LATIN1 LOCALE_PROVIDER libc
                    TEMPLATE template0"
    try varve load t one.csv --key id --db "postgresql://owner@/latin?host=$SERVERS/postgresql"
    expect_status 1
    expect_stderr LATIN1 "createdb --encoding UTF8"
}

# lose_connection IMMEDIATE|DEFERRED: a load's connection ends as it logs itself, or as it commits.
lose_connection() {
    varve load t one.csv --key id --at 2024-01-01
    sql "CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql AS
         'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER hang_up AFTER INSERT ON varve_meta.loads INITIALLY $1
         FOR EACH ROW EXECUTE FUNCTION hang_up()"
    try_unwritten varve load t two.csv --at 2024-01-02
    expect_status 1
    sql "DROP FUNCTION hang_up CASCADE"
    varve load t two.csv --at 2024-01-02
    expect_log 1,t 2,t
}

@test "a connection lost in mid-load loses nothing" {
    lose_connection IMMEDIATE
    expect_stderr "connection to PostgreSQL was lost" "run the same command again"
}

@test "a connection lost in the commit says that its outcome is unknown" {
    lose_connection DEFERRED
    expect_stderr "not known whether" "varve log"
}

@test "a connection lost while the input is read loses nothing" {
    varve load t one.csv --key id --at 2024-01-01
    hold_load t --at 2024-01-02
    sql "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
         WHERE application_name = 'varve' AND datname = current_database()"
    local ended=0
    release_load two.csv || ended=$?
    expect_equal "$ended" 1
    grep -q "connection to PostgreSQL was lost" held.out
    expect_log 1,t
}

# Last in this file, because it moves the server to a port.
@test "sslmode is honoured, and the server's certificate is checked" {
    local folder=$SERVERS/postgresql name port
    for name in server stranger; do
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
            -subj /CN=127.0.0.1 -keyout $name.key -out $name.crt 2>/dev/null
    done
    install -m 600 -o "$(stat -c %U "$folder")" server.key server.crt "$folder/data"
    echo "hostssl all owner 127.0.0.1/32 trust" >>"$folder/data/pg_hba.conf"
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    "$PROJECT_ROOT/scripts/postgres-server" stop "$folder"
    "$PROJECT_ROOT/scripts/postgres-server" start "$folder" -p "$port" -c ssl=on -c listen_addresses=127.0.0.1
    local url=${VARVE_DB%%\?*}"?host=127.0.0.1&port=$port"
    seq -f '%.0f,a' 50000 | sed '1i id,v' >many.csv
    varve load t many.csv --key id --db "$url&sslmode=verify-full&sslrootcert=server.crt"
    VARVE_DB="$url&sslmode=require" expect_query "SELECT count(*) FROM his.t" 50000
    try varve log --db "$url&sslmode=verify-full&sslrootcert=stranger.crt"
    expect_status 1
    expect_stderr certificate sslrootcert
    try varve log --db "$url&sslmode=disable"
    expect_status 1
    expect_stderr "check sslmode"
}
