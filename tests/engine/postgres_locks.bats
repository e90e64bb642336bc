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
