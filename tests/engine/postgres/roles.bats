#!/usr/bin/env bats
# What a second role on a PostgreSQL server can read and build.

load ../../helpers
load ../../servers

setup_file() {
    start_postgresql
    postgresql_sql "CREATE ROLE analyst"
}

teardown_file() {
    stop_servers
}

as_analyst() {
    psql -X -q -A -t -F , -v ON_ERROR_STOP=1 "${VARVE_DB/owner@/admin@}" -c "SET ROLE analyst" -c "$1"
}

@test "a reader needs only the views' schema, and a view of theirs is never dropped" {
    VARVE_DB=$("$PROJECT_ROOT/scripts/postgres-server" fresh "$SERVERS/postgresql")
    export VARVE_DB
    write_lines varve.yml "tables: {t: {key: [id], checks: {small: CAST(v AS INTEGER) < 5}}}"
    write_lines a.csv id,v 1,x 2,7
    varve load t a.csv --at 2024-01-01
    psql -X -q "$VARVE_DB" -c "GRANT USAGE, CREATE ON SCHEMA his TO analyst" \
        -c "GRANT SELECT ON ALL TABLES IN SCHEMA his TO analyst"
    as_analyst "CREATE VIEW his.aside AS SELECT v FROM his.t_current"
    write_lines b.csv id,v,w 1,x,a 2,7,b
    varve load t b.csv --at 2024-01-02
    expect_equal "$(as_analyst "SELECT w, _record FROM his.t_as_of('2024-01-02'), his.t_errors
                                WHERE id = '1'")" a,2,7,b

    as_analyst "CREATE VIEW his.theirs AS SELECT v FROM his.t"
    write_lines c.csv id,v,w,x 1,x,a,a 2,7,b,b
    try varve load t c.csv --at 2024-01-03
    expect_status 2
    expect_stderr "view his.theirs belongs to the role analyst" hint:
    expect_equal "$(as_analyst "SELECT count(*) FROM his.theirs")" 4
}

@test "grants outlast a rename and a rebuild, and a superuser's rebuild leaves the owner its tables" {
    VARVE_DB=$("$PROJECT_ROOT/scripts/postgres-server" fresh "$SERVERS/postgresql")
    export VARVE_DB
    write_lines varve.yml "tables: {t: {key: [id], styles: [vault], persist: true}}"
    load_days t "id,v 1,a" "id,v 1,b"
    psql -X -q "$VARVE_DB" -c "GRANT USAGE ON SCHEMA his TO analyst" \
        -c "GRANT SELECT ON ALL TABLES IN SCHEMA his TO analyst"
    write_lines varve.yml "tables: {u: {key: [v], styles: [vault], persist: true}}"
    varve rename t u
    varve rebuild u --yes --db "${VARVE_DB/owner@/admin@}"
    FIRST_DAY=3 load_days u "id,v 1,c"
    varve prune u --before 2024-01-02 --yes
    expect_equal "$(as_analyst "SELECT a.v, c.v, (SELECT count(*) FROM his.u_vault)
                                FROM his.u_as_of('2024-01-02') a, his.u_current c")" b,c,3
    expect_equal "$(as_analyst "SELECT count(*) FROM pg_indexes WHERE indexname LIKE 'u\_\_%'")" 4
}
