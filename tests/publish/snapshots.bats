#!/usr/bin/env bats
# Snapshots: the registry, the rows that they keep returning, and what they refuse.

load ../helpers

# deliver TIME LINE...: loads the table t(id, v).
deliver() {
    write_lines t.csv id,v "${@:2}"
    varve load t t.csv --key id --at "$1" >/dev/null
}

snapshot() {
    varve snapshot create "$@" >/dev/null 2>&1
}

expect_snapshot() {
    try varve show t --snapshot "$1" --format csv
    expect_status 0
    expect_rows "${@:2}"
}

# model TYPE CONTRACT...: t with v of that type, and each version's settings for it.
model() {
    local version=0 settings
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {v: {type: $1}}}"
    [[ $# -eq 1 ]] || echo "contracts:" >>varve.yml
    for settings in "${@:2}"; do
        echo "  - {version: $((++version)), tables: {t: {$settings}}}" >>varve.yml
    done
}

digest() {
    varve snapshot list "$1" --format csv | tail -n 1 | cut -d, -f10
}

deliver_entities() {
    write_lines varve.yml "tables:" "  t: {key: [id], entity_column: firm}"
    write_lines t.csv id,v 1,a
    varve load t t.csv --entity north --delivery 7 --at 2024-03-31
    varve load t t.csv --entity south --at 2024-02-29
    varve load t t.csv --entity west --at 2024-04-30
}

# finds TEXT STATEMENT: after the statement, verify blames snapshot 2 of t alone.
finds() {
    engine_sql "$2"
    try varve snapshot verify --format csv
    expect_status 1 && expect_stderr "snapshot 2, table t" && expect_stdout "2,t," "$1" &&
        expect_equal "${#lines[@]}" 2
}

@test "a snapshot outlasts late deliveries, corrections, undos and new columns" {
    deliver 2024-03-01 2,b 1,a
    snapshot --date 2024-03-31
    deliver 2024-03-15 1,late 2,b
    snapshot --date 2024-03-31
    write_lines t.csv id,v,w 1,mended,x
    varve load t t.csv --replaces 2
    varve undo t 1
    expect_snapshot 1 id,v 1,a 2,b
    expect_snapshot 2 id,v 1,late 2,b
    varve snapshot verify
}

@test "a column that apply adds stays out of earlier snapshots" {
    deliver 2024-03-01 1,a
    snapshot --date 2024-03-31
    write_lines varve.yml "tables:" "  t: {key: [id], columns: {w: {type: integer}}}"
    varve apply
    expect_snapshot 1 id,v 1,a
}

@test "the default time is the last microsecond of the day in the tables' zone" {
    write_lines varve.yml "tables:" "  t: {key: [id], time_zone: Europe/Amsterdam}"
    deliver "2024-03-31 23:59:59.999999" 1,in
    deliver 2024-04-01 1,out
    try varve snapshot create --date 2024-03-31 --format csv
    expect_stdout "1,2024-03-31,,,,2024-03-31 21:59:59.999999,"
    refute_stderr warning
    expect_snapshot 1 id,v 1,in
}

@test "tables in different zones need a time with an offset" {
    write_lines varve.yml "tables:" "  t: {key: [id], time_zone: Asia/Tokyo}"
    deliver 2024-03-31 1,a
    varve load u t.csv --key id --at 2024-03-31
    try_unwritten varve snapshot create --date 2024-03-31
    expect_status 2
    expect_stderr "different time zones" "--at"
    snapshot --date 2024-03-31 --at 2024-03-31T12:00:00Z
}

@test "the registry has each entity's last delivery, and create warns of old and missing ones" {
    deliver_entities
    try varve snapshot create --date 2024-03-31
    expect_stderr "entity south: the last delivery (load 2" "entity west: nothing was delivered"
    refute_stderr north
    try varve snapshot list 1 --format csv
    expect_stdout "1,t,t,north,1,2024-03-31 00:00:00,7,,2," "1,t,t,south,2," "1,t,t,west,,,,,2,"
}

@test "an undone delivery is not the last one" {
    deliver 2024-03-01 1,a
    deliver 2024-03-31 1,b
    varve undo t
    try varve snapshot create --date 2024-03-31
    expect_stderr "(load 1, at 2024-03-01 00:00:00) is older than 2024-03-31"
}

@test "--entity limits the tables that have entities, and must be known" {
    deliver_entities
    varve load u t.csv --key id --at 2024-03-31
    try varve snapshot create --date 2024-03-31 --entity north
    refute_stderr south
    try varve show t --snapshot 1 --format csv
    expect_stdout north
    refute_stdout south
    try varve show u --snapshot 1 --format csv
    expect_rows id,v 1,a
    try_unwritten varve snapshot create --date 2024-03-31 --entity nort
    expect_status 2
    expect_stderr "did you mean north?"
}

@test "a dry run prints the row and writes nothing" {
    deliver 2024-03-31 1,a
    try_unwritten varve snapshot create --date 2024-03-31 --dry-run --format csv
    expect_status 0
    expect_stdout "1,2024-03-31,"
    try varve snapshot list
    expect_stderr "no snapshots"
}

@test "wrong usage is explained" {
    try varve snapshot create --date 2024-03-31
    expect_status 1
    expect_no_file warehouse.duckdb
    deliver 2024-03-31 1,a
    snapshot --date 2024-03-31
    local words message
    while IFS='|' read -r words message; do
        read -ra words <<<"$words"
        try_unwritten varve "${words[@]}"
        expect_status 2
        expect_stderr "$message"
    done <<'END'
snapshot create|--date
snapshot create --date 2024-02-30|not a date
snapshot create --date 2024-03-31 --at noon|not a time
snapshot create --date 2024-03-31 --contract 1|--contract
snapshot list 2|no snapshot 2
snapshot verify --date 2024-03-31|does not go with
snapshot thaw 1|unknown action
show t --snapshot one|no snapshot
show u --snapshot 1|has no table
show t --snapshot 1 --at 2024-01-01|does not go with --at
show t --snapshot 1 --rules 1|does not go with --rules
END
}

@test "an overwrite is refused while a snapshot uses the table" {
    deliver 2024-03-31 1,a
    snapshot --date 2024-03-31
    snapshot --date 2024-04-30
    try_refused varve load t t.csv --mode overwrite --yes
    expect_stderr "snapshots 1, 2" "--mode reload"
    varve load u t.csv --key id --at 2024-01-01
    varve load u t.csv --mode overwrite --yes
}

@test "apply refuses a type that alters a snapshot's values, and takes one that does not" {
    model '"decimal(5,2)"'
    deliver 2024-03-31 1,1.50
    snapshot --date 2024-03-31
    model '"decimal(9,2)"'
    varve apply
    model '"decimal(12,4)"'
    try_unwritten varve apply
    expect_status 2
    expect_stderr "snapshot 1, table t"
    expect_snapshot 1 id,v 1,1.50
}

@test "the view has each snapshot of its version, under the rules of its day" {
    model integer "columns: [id, v]"
    deliver 2024-03-31 1,5 2,50
    expect_query "SELECT count(snapshot_id) FROM pub_v1.t_snapshots" 0
    snapshot --date 2024-03-31
    model integer "columns: [id, v]" "columns: [v], where: v > 10"
    varve apply
    snapshot --date 2024-03-31
    snapshot --date 2024-03-31 --contract 1
    snapshot --date 2024-03-31 --contract 1 --rules 1
    varve undo t
    expect_query "SELECT * FROM pub_v1.t_snapshots ORDER BY 1, 2" 1,1,5 1,2,50 3,2,50 4,1,5 4,2,50
    expect_query "SELECT * FROM pub_v2.t_snapshots" 2,50
    expect_query "SELECT exposure_contract, rules FROM varve_meta.snapshots ORDER BY snapshot_id" \
        1,1 2,2 1,2 1,1
    expect_snapshot 1 id,v 1,5 2,50
}

@test "a snapshot is refused if the view would convert another's values" {
    model integer "columns: [id, v]"
    deliver 2024-03-31 1,5
    snapshot --date 2024-03-31
    model integer "columns: [id, v]" "columns: [id, v], map: {v: v / 2e0}"
    varve apply
    try_unwritten varve snapshot create --date 2024-03-31 --contract 1
    expect_status 2
    expect_stderr "column v is integer in snapshot 1"
    snapshot --date 2024-03-31
    model integer "columns: [id, v]" "columns: [id, v], map: {v: v / 2e0}" "map: {v: CAST(v AS varchar)}"
    varve apply
    try_unwritten varve snapshot create --date 2024-03-31 --contract 1
    expect_status 2
    expect_stderr "must agree on types"
}

@test "the digest counts duplicates, and tells NULL from empty text and one column from the next" {
    local settings=("columns: [id, v]") query rules
    for query in "SELECT 'ab' AS id, 'c' AS v FROM t" "SELECT 'a' AS id, 'bc' AS v FROM t" \
        "SELECT 'bc' AS id, 'a' AS v FROM t" "SELECT 'a' AS id, '' AS v FROM t" \
        "SELECT 'a' AS id, nullif(v, v) AS v FROM t" "SELECT id, v FROM t ORDER BY id DESC"; do
        settings+=("columns: [id, v], from: \"$query\"")
    done
    model text "${settings[@]}"
    deliver 2024-03-31 1,a 2,b
    for rules in 1 2 3 4 5 6 7; do
        snapshot --date 2024-03-31 --contract "$rules" --rules "$rules"
        digest "$rules" >>digests
    done
    expect_equal "$(sort -u digests | wc -l)" 6
    expect_equal "$(digest 7)" "$(digest 1)"
}

@test "a contract cannot take the names that snapshots need" {
    model text "columns: [id, snapshot_id], derive: {snapshot_id: v}"
    write_lines t.csv id,v 1,a
    try varve load t t.csv
    expect_status 2
    expect_stderr snapshot_id
}

@test "a published table that awaits its first load holds up neither loads nor snapshots" {
    write_lines varve.yml "tables: {t: {key: [id]}, u: {key: [id]}}" \
        "contracts: [{version: 1, tables: {t: {columns: [id, v]}, u: {columns: [id, v]}}}]"
    deliver 2024-03-31 1,a
    try varve snapshot create --date 2024-03-31
    expect_status 0
    expect_stderr "warning: table u"
    varve load u t.csv --at 2024-03-01
    expect_query "SELECT * FROM pub_v1.t_snapshots" 1,1,a
    expect_query "SELECT count(*) FROM pub_v1.u_snapshots" 0
}

@test "a persisted view of the snapshots follows a new one" {
    model text "columns: [id, v]"
    echo "views: {reported: {sql: SELECT * FROM pub_v1.t_snapshots, persist: true}}" >>varve.yml
    deliver 2024-03-31 1,a
    snapshot --date 2024-03-31
    expect_query "SELECT * FROM exposed.reported" 1,1,a
}

# A table with a column of each type, and its snapshot.
snapshot_every_type() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    columns:" \
        "      {n: {type: integer}, m: {type: 'decimal(9,3)'}, b: {type: boolean}, d: {type: date}," \
        "       s: {type: timestamp}, j: {type: json}$1}"
    write_lines t.csv "id,n,m,b,d,s,j$2" "é𝄞,-5,1.5,true,2024-01-02,2024-01-02 10:00:00,[1]$3" \
        "b,9007199254740993,-0.25,false,0001-01-01,2024-01-02 10:00:00.120,{}$4" "c,,,,,,${2//[^,]/}"
    varve load t t.csv --at 2024-03-31
    snapshot --date 2024-03-31
}

snapshot_doubles_and_bytes() {
    snapshot_every_type ", f: {type: double}, x: {type: binary}, p: {type: 'decimal(2,2)'}" \
        ,f,x,p ,1e23,00ff41,0.5 ,-0.1,5c,-0.5
}

@test "a digest is the same on every engine, and in every release" {
    snapshot_every_type
    expect_equal "$(digest 1)" bbeb8cc2c45e5b88384e61cfe5cce8e1
}

@test "a digest of doubles and bytes is the same on every engine" {
    snapshot_doubles_and_bytes
    expect_equal "$(digest 1)" 0bbf7dc024456b753ff039a41584b6eb
    varve snapshot verify
}

@test "verify names the snapshot and table whose rows were damaged" {
    local versions=varve_store.t__versions
    deliver 2024-01-02 1,A 2,
    varve load sound t.csv --key id --at 2024-01-01
    snapshot --date 2024-01-01
    snapshot --date 2024-01-02
    finds values "UPDATE $versions SET v = '' WHERE v IS NULL"
    engine_sql "UPDATE $versions SET v = NULL WHERE v = ''"
    varve snapshot verify
    finds values "UPDATE $versions SET v = 'B' WHERE id = '1'"
    finds values "UPDATE $versions SET id = '1', v = 'A'"
    finds "is 1, not 2" "DELETE FROM $versions WHERE _key_id = 1"
    varve snapshot verify 1
}
