# The PostgreSQL driver: loads beside reports and materialized views.

load postgres

# open_report SQL: runs it in a transaction that stays open, as the session $REPORT.
open_report() {
    mkfifo report.fifo
    PGAPPNAME=report psql -X -q -A -t -v ON_ERROR_STOP=1 "${REPORT_DB:-$VARVE_DB}" <report.fifo >report.out 2>&1 3>&- 8>&- &
    REPORTER=$!
    exec 7>report.fifo
    echo "BEGIN; $1; SET application_name = 'open report';" >&7
    await "SELECT count(*) > 0 FROM pg_stat_activity
           WHERE datname = current_database() AND application_name = 'open report'"
    REPORT=$(sql "SELECT pid FROM pg_stat_activity
                  WHERE datname = current_database() AND application_name = 'open report'")
}

close_report() {
    echo "COMMIT;" >&7
    exec 7>&-
    wait "$REPORTER"
    rm report.fifo
}

expect_report_named() {
    expect_stderr "session $REPORT (user owner, application open report, since 20"
}

# expect_columns OBJECT COLUMNS: those that are not varve's own.
expect_columns() {
    expect_equal "$(sql "SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute
                         WHERE attrelid = '$1'::regclass AND attnum > 0 AND attname !~ '^(_|dbt_)'")" "$2"
}

first_load() {
    write_lines wider.csv id,v,w 1,a,x 2,c,y
    varve load t one.csv --key id --at 2024-01-01
}

fall_behind() {
    first_load
    sql "CREATE MATERIALIZED VIEW frozen AS TABLE his.t"
    varve load t wider.csv --at 2024-01-03
}

@test "a load stores a new column beside an open report, and a repeat of it catches up" {
    first_load
    open_report "SELECT count(*) FROM his.t"
    try varve load t wider.csv --at 2024-01-02 --wait 0
    expect_status 0
    expect_stderr "his.t lacks w"
    expect_report_named
    try varve show t --format csv
    expect_rows id,v,w 1,a,x 2,c,y
    varve verify
    expect_columns his.t id,v
    expect_query "SELECT id, v FROM his.t WHERE _is_current ORDER BY id" 1,a 2,c
    expect_query "SELECT * FROM his.t_as_of('2024-01-02') ORDER BY id" 1,a 2,c
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,a,x 2,c,y
    try varve status --format csv
    expect_status 1
    expect_stdout t,behind "his.t lacks w since 20" "session $REPORT "

    close_report
    try varve load t wider.csv --at 2024-01-02
    expect_stderr "his.t has caught up"
    expect_log 1,t 2,t
    expect_query "SELECT _change, _changed, id, w FROM his.t_changes('2024-01-01', '2024-01-02') ORDER BY id" \
        changed,w,1,x 'changed,"v,w",2,y'
    varve status
}

@test "a load with a new column holds up no reader while it runs" {
    first_load
    sql "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
         CREATE TRIGGER linger AFTER INSERT ON varve_meta.loads EXECUTE FUNCTION linger()"
    open_report "SELECT pg_advisory_xact_lock(1)"
    varve load t wider.csv --at 2024-01-02 3>&- 7>&- &
    local load=$!
    await_a_waiter
    expect_equal "$(sql "SET lock_timeout = '5s'; SELECT count(*) FROM his.t")" 2
    close_report
    wait "$load"
    expect_columns his.t id,v,w
}

@test "a column of each type arrives beside a report, with the hashes and types of any other" {
    write_lines varve.yml "tables: {t: {key: [id]}}"
    first_load
    write_lines varve.yml "tables: {t: {key: [id], columns: {i: {type: integer}," \
        "  d: {type: 'decimal(6,2)'}, f: {type: double}, b: {type: boolean}, day: {type: date}," \
        "  at: {type: timestamp}, bin: {type: binary}, j: {type: json}, u: {type: uuid}}}}"
    write_lines all.csv id,v,i,d,f,b,day,at,bin,j,u \
        "1,a,7,1.5,0.25,true,2024-02-03,2024-02-03 04:05:06,ff,[1],00000000-0000-0000-0000-00000000000a"
    open_report "SELECT count(*) FROM his.t"
    varve load t all.csv --at 2024-01-02 --wait 0 --max-deletes 1
    varve load t one.csv --at 2024-01-01 --db plain.duckdb --model <(echo "tables: {t: {key: [id]}}")
    varve load t all.csv --at 2024-01-02 --db plain.duckdb --max-deletes 1
    varve snapshot create --date 2024-01-02
    varve copy --to copy.duckdb
    local question
    for question in "show t" "show t --known-at 2" "history t" "history t --style dbt" "changes t"; do
        # shellcheck disable=SC2086
        expect_equal "$(varve $question --format json)" "$(varve $question --format json --db plain.duckdb)"
        # shellcheck disable=SC2086
        expect_equal "$(varve $question --format json)" "$(varve $question --format json --db copy.duckdb)"
    done
    close_report
    varve apply
    expect_equal "$(sql "SELECT DISTINCT format_type(atttypid, atttypmod) FROM pg_attribute
                         WHERE attname = 'd' AND attrelid IN ('his.t'::regclass, 'his.t_current'::regclass)")" "numeric(6,2)"
    varve verify
    varve snapshot verify 1
}

@test "a materialized view keeps his.T behind until it goes, and apply catches up" {
    write_lines varve.yml "tables: {t: {key: [id], checks: {short: length(v) < 2}}}" \
        "views: {everything: {sql: SELECT * FROM his.t, persist: true}}"
    fall_behind
    write_lines widest.csv id,v,w,z 1,long,x,1 2,c,y,2
    try varve load t widest.csv --at 2024-01-04
    expect_stderr "his.t lacks w, z" "materialized view public.frozen" "1 current row fails the check short"
    sql "REFRESH MATERIALIZED VIEW frozen"
    expect_query "SELECT count(*) FROM frozen UNION ALL SELECT count(*) FROM exposed.everything" 6 6
    varve apply
    try varve status t --format csv
    expect_stdout t,behind "his.t lacks w, z since" public.frozen

    sql "DROP MATERIALIZED VIEW frozen"
    varve apply
    expect_columns his.t id,v,w,z
    expect_columns exposed.everything id,v,w,z
    expect_query "SELECT _record FROM his.t_errors" '"1,long,x,1"'
    varve status
}

@test "late files, undo, erasure and repairs are right while a view is behind" {
    fall_behind
    write_lines late.csv id,v,w 1,a,late 2,b,late
    varve load t late.csv --at 2024-01-02
    try varve show t --at 2024-01-02 --format csv
    expect_rows id,v,w 1,a,late 2,b,late
    varve undo t 3
    varve erase t 1 --yes
    varve prune t --before 2024-01-03 --yes
    try varve query "SELECT * FROM his.t_as_of('2024-01-01')"
    expect_stderr "a prune deleted"
    varve rename t u
    try varve status --format csv
    expect_stdout u,behind "his.u lacks w"
    try varve sql u
    expect_stderr "his.u lacks w"
    write_lines varve.yml "tables: {u: {key: [id], hash: md5}}"
    try_unwritten varve rebuild u --yes
    expect_stderr "materialized view public.frozen"
    varve verify

    sql "DROP MATERIALIZED VIEW frozen"
    varve rebuild u --yes
    expect_query "SELECT id, v, w FROM his.u" 2,c,y
    varve status
    varve verify
}

@test "a failure at any step of falling behind or catching up leaves the record true" {
    first_load
    sql "CREATE MATERIALIZED VIEW frozen AS TABLE his.t"
    local step
    for ((step = 1; step < 1000; step += 11)); do
        ! VARVE_FAULT=$step varve load t wider.csv --at 2024-01-02 || break
    done
    expect_log 1,t 2,t
    expect_query "SELECT table_name, lacks FROM varve_meta.behind" t,w
    sql "DROP MATERIALIZED VIEW frozen"
    for ((step = 1; step < 1000; step += 11)); do
        VARVE_FAULT=$step varve load t wider.csv --at 2024-01-02 || true
        ! varve status || break
        expect_columns his.t id,v
    done
    expect_columns his.t id,v,w
    expect_query "SELECT w FROM his.t_as_of('2024-01-02') ORDER BY id" x y
    varve verify
}

@test "undoing the load that brought the column leaves nothing behind, beside the same report" {
    first_load
    open_report "SELECT count(*) FROM his.t"
    varve load t wider.csv --at 2024-01-02
    varve undo t 2 --wait 0
    varve status
    expect_columns his.t_current id,v
    write_lines other.csv id,v,z 1,a, 2,b,new
    varve load t other.csv --at 2024-01-03 --wait 0
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,a, 2,b,new
    try varve show t --known-at 2 --format csv
    expect_rows id,v,w 1,a,x 2,c,y
    close_report
    varve verify
}

@test "persisted views and styles that are in use keep their columns, and get the new rows" {
    write_lines varve.yml "tables: {t: {key: [id], persist: true, styles: [dbt]}}" \
        "views:" "  kept: {sql: SELECT * FROM his.t WHERE _is_current, persist: true}" \
        "  same: {sql: SELECT count(*) AS n FROM his.t_current}"
    first_load
    open_report "TABLE his.t_current; TABLE his.t_dbt; TABLE exposed.kept; TABLE exposed.same"
    varve load t wider.csv --at 2024-01-02 --wait 0
    write_lines next.csv id,v,w 1,d,x 2,c,y
    varve load t next.csv --at 2024-01-03 --wait 0
    expect_columns his.t id,v,w
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,d 2,c
    expect_query "SELECT id, v FROM exposed.kept ORDER BY id" 1,d 2,c
    try varve status --format csv
    expect_stdout "his.t_current lacks w" "his.t_dbt lacks w" "exposed.kept,behind" "exposed.kept lacks w"
    refute_stdout exposed.same

    close_report
    varve load other one.csv --key id
    expect_query "SELECT * FROM his.t_current ORDER BY id" 1,d,x 2,c,y
    expect_query "SELECT id, w FROM exposed.kept ORDER BY id" 1,x 2,y
    expect_columns his.t_dbt id,v,w
    varve status
}

@test "a report on a contract's views holds up no load of any table" {
    write_lines varve.yml "tables: {t: {key: [id]}}" "contracts: [{version: 1, tables: {t: {columns: [id, v]}}}]"
    first_load
    varve snapshot create --date 2024-01-01
    open_report "TABLE pub.t; TABLE pub_v1.t; TABLE pub_v1.t_snapshots"
    varve load t wider.csv --at 2024-01-02 --wait 0
    varve load other one.csv --key id --wait 0
    expect_query "SELECT * FROM pub.t ORDER BY id" 1,a 2,c
    try varve status --format csv
    expect_stdout t,ok pub.t,behind "pub_v1.t_snapshots has its earlier query"
    close_report
    varve apply
    varve status
}

@test "a table without a key takes a new column beside a report" {
    write_lines wider.csv id,v,w 1,a,x 1,a,y 2,b,
    varve load t one.csv --at 2024-01-01
    open_report "SELECT count(*) FROM his.t"
    varve load t wider.csv --at 2024-01-02 --wait 0 --max-deletes 1
    expect_query "SELECT id, v FROM his.t_as_of('2024-01-02') ORDER BY id" 1,a 1,a 2,b
    expect_query "SELECT count(DISTINCT _key_hash) FROM his.t_keys" 4
    close_report
    varve verify
}

@test "a sync with nothing new catches up" {
    mkdir drop
    write_lines varve.yml "tables: {t: {key: [id], source: {files: drop/*.csv, at: name}}}"
    cp one.csv drop/2024-01-01.csv
    varve sync
    open_report "SELECT count(*) FROM his.t"
    write_lines drop/2024-01-02.csv id,v,w 1,a,x 2,c,y
    varve sync --wait 0
    close_report
    expect_columns his.t id,v
    varve sync
    expect_columns his.t id,v,w
}

@test "a sync of a database stores a new column beside a report, and names it for a wider type" {
    sql "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)"
    write_lines varve.yml "sources: {own: {url: '$VARVE_DB', tables: [t]}}"
    varve sync
    open_report "SELECT count(*) FROM his.t"
    sql "ALTER TABLE t ADD price numeric(8,2) DEFAULT 2.5"
    varve sync --wait 0
    try varve show t --format csv
    expect_rows id,n,price 1,1,2.50
    sql "ALTER TABLE t ALTER price TYPE numeric(10,3); UPDATE t SET price = 2.125"
    try varve sync --wait 0
    expect_status 1
    expect_report_named
    close_report
    varve sync
    expect_query "SELECT price FROM his.t ORDER BY _version" "" 2.500 2.125
    varve verify
    varve status
}

@test "without a spare column a load waits outside the queue, names the report, and loses nothing" {
    first_load
    write_lines many.csv "id,v$(printf ,c%d {1..9})" 1,a,1,2,3,4,5,6,7,8,9 2,b,,,,,,,,,
    open_report "SELECT count(*) FROM his.t"
    try_unwritten varve load t many.csv --at 2024-01-02 --wait 0
    expect_status 1
    expect_stderr "varve_store.t__versions is in use" --wait
    expect_report_named

    varve load t many.csv --at 2024-01-02 >waiting.out 2>&1 3>&- 7>&- &
    local load=$!
    await "SELECT pg_sleep(0.1) IS NOT NULL AND count(*) > 0 FROM pg_stat_activity WHERE query LIKE '%blockers%'
           AND application_name = 'varve'"
    expect_equal "$(sql "SET lock_timeout = '5s'; SELECT count(*) FROM his.t")" 2
    close_report
    wait "$load"
    expect_query "SELECT c1, c9 FROM his.t WHERE _is_current AND id = '1'" 1,9
    grep -q "waiting up to 60 s for session $REPORT" waiting.out
}

@test "spare columns are made up by the next load that finds no reader, also where there were none" {
    first_load
    sql "$(sql "SELECT 'ALTER TABLE varve_store.t__versions ' || string_agg('DROP ' || attname, ', ')
                FROM pg_attribute WHERE attrelid = 'varve_store.t__versions'::regclass AND attname ~ '^_spare'")"
    open_report "SELECT count(*) FROM his.t"
    varve load t two.csv --at 2024-01-02 --wait 0
    try_unwritten varve load t wider.csv --at 2024-01-04 --wait 0
    expect_report_named
    close_report
    varve load t one.csv --at 2024-01-03
    open_report "SELECT count(*) FROM his.t"
    varve load t wider.csv --at 2024-01-04 --wait 0
    close_report
}

@test "a new type is not put off: apply names the report" {
    first_load
    open_report "SELECT count(*) FROM his.t"
    write_lines varve.yml "tables: {t: {key: [id], columns: {id: {type: integer}}}}"
    try_unwritten varve apply --wait 0.1
    expect_status 1
    expect_report_named
    close_report
    varve apply
}

@test "a wait for any other lock names its holder too" {
    first_load
    open_report "LOCK varve_store.t__versions"
    try varve load t two.csv --at 2024-01-02 --wait 0
    expect_status 1
    expect_report_named
    close_report
}

@test "a writer that gives up names the one in its way" {
    first_load
    hold_load t --at 2024-01-02
    local pid
    pid=$(sql "SELECT DISTINCT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
               WHERE locktype = 'advisory' AND datname = current_database()")
    try varve load t one.csv --at 2024-01-03 --wait 0
    expect_stderr "the table t is locked" "session $pid (user owner, application varve, since 20"
    try varve undo t 1 --wait 0.1
    expect_stderr "the warehouse is locked: another process is writing to it: session $pid "
    release_load two.csv
}

@test "another role's report is named as far as the server tells" {
    first_load
    REPORT_DB=${VARVE_DB/owner@/admin@} open_report "SELECT count(*) FROM his.t"
    try varve load t wider.csv --at 2024-01-02
    expect_status 0
    expect_stderr "session $REPORT (user admin, application open report, since a time that takes pg_read_all_stats"
    close_report
}

@test "a persisted satellite that a report held back catches up in place, also under a publication" {
    write_lines varve.yml "tables: {t: {key: [id], styles: {vault: {persist: true}}}}"
    as_admin sql "SET client_min_messages = error; CREATE PUBLICATION everything FOR ALL TABLES"
    first_load
    local before
    before=$(sql "SELECT 'his.t_vault'::regclass::oid, xmin FROM his.t_vault WHERE v = 'b'")
    open_report "SELECT count(*) FROM his.t_vault"
    try varve load t wider.csv --at 2024-01-02 --wait 0
    expect_status 0
    expect_stderr his.t_vault
    expect_equal "$(sql "SELECT count(*) FROM his.t_vault")" 4
    close_report
    varve load t wider.csv --at 2024-01-02
    expect_equal "$(sql "SELECT w FROM his.t_vault ORDER BY w" | xargs)" "x y"
    expect_equal "$(sql "SELECT 'his.t_vault'::regclass::oid, xmin FROM his.t_vault WHERE v = 'b'")" "$before"
}
