# The PostgreSQL driver: writers that meet.

load postgres

two_tables() {
    varve load a one.csv --key id --at 2024-01-01
    varve load b one.csv --key id --at 2024-01-01
}

@test "a load overtakes one of another table, and numbers follow the commits" {
    two_tables
    hold_load a --at 2024-01-02
    varve load b two.csv --at 2024-01-02 --wait 0
    release_load two.csv
    expect_log 1,a 2,b 3,b 4,a
    try varve show a --known-at 3 --format csv
    expect_rows id,v 1,a 2,b
    try varve show a --known-at 4 --format csv
    expect_rows id,v 1,a 2,c
    varve verify
}

@test "an overtaken load's new column is known from its own number on" {
    two_tables
    write_lines wider.csv id,v,w 1,a,x 2,b,y
    hold_load a --at 2024-01-02
    varve load b wider.csv --at 2024-01-02
    release_load wider.csv
    try varve show a --known-at 3 --format csv
    expect_rows id,v 1,a 2,b
    expect_query "SELECT a.w, b.w FROM his.a_current a JOIN his.b_current b USING (id) ORDER BY id" x,x y,y
}

@test "an overtaken first load gets the later number" {
    varve load a one.csv --key id --at 2024-01-01
    hold_load b --key id --at 2024-01-01
    varve load c one.csv --key id --at 2024-01-01 --wait 0
    release_load one.csv
    expect_log 1,a 2,c 3,b
    expect_equal "$(sql "SELECT DISTINCT c ->> 'since_load' FROM varve_meta.models,
        jsonb_path_query(definition::jsonb, 'strict $.** ? (exists(@.since_load))') c
        WHERE name = 'b' AND revision = (SELECT max(revision) FROM varve_meta.models)")" 3
    varve verify
}

@test "a name that was taken during a first load is refused" {
    varve load a one.csv --key id
    hold_load b_current --key id
    varve load b one.csv --key id
    local ended=0
    release_load two.csv || ended=$?
    expect_equal "$ended" 2
    expect_log 1,a 2,b
}

@test "a refused load leaves no hole, and a replacement takes two numbers" {
    two_tables
    write_lines twice.csv id,v 1,a 1,b
    hold_load a --at 2024-01-02
    varve load b two.csv --replaces 2
    local ended=0
    release_load twice.csv || ended=$?
    expect_equal "$ended" 3
    varve load a two.csv --at 2024-01-02
    expect_log 1,a 2,b 3,b 4,b 5,a
}

@test "a second writer of a table waits, says so, and gives up after --wait" {
    two_tables
    hold_load a --at 2024-01-02
    try varve load A one.csv --at 2024-01-03 --wait 0.1
    expect_status 1
    expect_stderr "waiting up to 0.1 s" "is locked" "--wait"
    try varve undo b 2 --wait 0
    expect_stderr "the warehouse is locked"
    expect_query "SELECT count(*) FROM his.a" 2
    varve load a one.csv --at 2024-01-03 3>&- 8>&- &
    local second=$!
    await_a_waiter
    release_load two.csv
    wait "$second"
    expect_query "SELECT v FROM his.a WHERE id = '2' ORDER BY _valid_from" b c b
}

@test "first loads that race create one catalogue, and all succeed" {
    local round table loads load
    for round in one two; do
        loads=()
        for table in a b c; do
            varve load $table $round.csv --key id 3>&- &
            loads+=($!)
        done
        for load in "${loads[@]}"; do
            wait "$load"
        done
    done
    expect_query "SELECT count(DISTINCT load_id), max(load_id) FROM varve_meta.loads" 6,6
    varve verify
}

@test "a killed load frees its table and leaves nothing" {
    two_tables
    hold_load a --at 2024-01-02
    kill -KILL "$HELD"
    varve load a two.csv --at 2024-01-02
    expect_log 1,a 2,b 3,a
}

@test "loads that finish together take turns, and a persisted view sees both" {
    two_tables
    write_lines varve.yml "views:" "  pairs:" "    persist: true" \
        "    sql: SELECT a.v || b.v AS pair FROM his.a_current a JOIN his.b_current b USING (id)"
    varve apply
    sql "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS
         'BEGIN WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted)
          LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN NULL; END';
         CREATE TRIGGER linger AFTER INSERT ON varve_meta.loads
         FOR EACH ROW WHEN (NEW.table_name = 'a') EXECUTE FUNCTION linger()"
    varve load a two.csv --at 2024-01-02 3>&- &
    await "SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    try varve load b two.csv --at 2024-01-02 --wait 0
    wait $!
    expect_status 0
    expect_stderr "waiting for a load of another table"
    expect_log 1,a 2,b 3,a 4,b
    local view
    view=$(sql "SELECT table_schema FROM information_schema.tables WHERE table_name = 'pairs'").pairs
    expect_query "SELECT pair FROM $view ORDER BY 1" aa cc
}

@test "a full table of locks names the setting, and writes nothing" {
    varve load t one.csv --key id --at 2024-01-01
    sql "CREATE FUNCTION hoard() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN PERFORM pg_advisory_xact_lock(i) FROM generate_series(1, 1000000) AS i; RETURN NULL; END';
         CREATE TRIGGER hoard AFTER INSERT ON varve_meta.loads EXECUTE FUNCTION hoard()"
    try_unwritten varve load t two.csv --at 2024-01-02
    expect_status 1
    expect_stderr "out of shared memory" "name fewer tables" max_locks_per_transaction
}
