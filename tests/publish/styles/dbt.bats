#!/usr/bin/env bats
# What models downstream of a dbt snapshot need: its ids, its options, and a sources.yml.

load ../../helpers
load styles

HEAD=id,code,v,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to,dbt_is_deleted
# Key 1 has equal neighbours. Key 2 leaves and returns. Key 3 stays away.
ROWS=("1,x,a,id-1a,2024-01-01,2024-01-01,2024-01-02,False"
    "1,x,a,id-1b,2024-01-02,2024-01-02,9999-12-31,False"
    "2,y,b,id-2a,2024-01-01,2024-01-01,2024-01-03,False"
    "2,y,b,id-2gone,2024-01-03,2024-01-03,2024-01-04,True"
    "2,y,c,id-2b,2024-01-04,2024-01-04,9999-12-31,False"
    "3,z,d,id-3a,2024-01-01,2024-01-01,2024-01-04,False"
    "3,z,d,id-3gone,2024-01-04,2024-01-04,9999-12-31,True")
AS_DBT="styles: {dbt: {hard_deletes: new_record, dbt_valid_to_current: 9999-12-31}}"

import_snapshot() {
    write_lines snapshot.csv "$HEAD" "${ROWS[@]}"
    try varve import t snapshot.csv --style dbt "$@"
    expect_status 0
}

# expect_snapshot TABLE ROW...
expect_snapshot() {
    expect_answer "SELECT * FROM his.$1_dbt ORDER BY id, dbt_valid_from, dbt_valid_to" "${@:2}"
}

@test "the view is the imported snapshot, through loads, an undo and the repairs" {
    model "t: {key: [id], $AS_DBT}"
    import_snapshot
    expect_snapshot t "${ROWS[@]}"
    FIRST_DAY=6 load_days t "id,code,v 1,x,e 3,z,d"
    expect_answer "SELECT id, v, CASE WHEN length(dbt_scd_id) = 32 THEN 'own' ELSE dbt_scd_id END,
                          dbt_valid_to, dbt_is_deleted
                   FROM his.t_dbt WHERE dbt_valid_to > DATE '2024-01-05' ORDER BY id, dbt_valid_from" \
        1,a,id-1b,2024-01-06,False 1,e,own,9999-12-31,False 2,c,id-2b,2024-01-06,False 2,c,own,9999-12-31,True \
        3,d,id-3gone,2024-01-06,True 3,d,own,9999-12-31,False
    varve undo t
    varve rebuild t --yes
    expect_query "SELECT count(*) FROM his.t WHERE id = '1'" 1
    model "t: {key: [code], $AS_DBT}"
    varve rebuild t --yes
    model "u: {key: [code], $AS_DBT}"
    varve rename t u
    expect_snapshot u "${ROWS[@]}"
    varve erase u z --yes
    varve prune u --before 2024-01-03T12:00 --yes
    refute_stored id-3a id-3gone id-2a id-2gone
    use_copy
    expect_snapshot u "${ROWS[@]:0:2}" "${ROWS[4]}"
    varve verify
}

@test "without options the ids stay, and a removal is a gap" {
    import_snapshot --key id
    expect_stderr "2 rows with dbt_is_deleted" "hard_deletes: new_record"
    try varve history t 2 --style dbt --format csv
    expect_rows "${HEAD%,*}" "2,y,b,id-2a,2024-01-01 00:00:00,2024-01-01 00:00:00,2024-01-03 00:00:00" \
        "2,y,c,id-2b,2024-01-04 00:00:00,2024-01-04 00:00:00,"
    varve undo t
    sed -i s/id-/new-/ snapshot.csv
    varve import t snapshot.csv --style dbt
    expect_equal "$(varve history t 3 --style dbt --format csv | cut -d, -f4 | xargs)" "dbt_scd_id new-3a"
    expect_equal "$(varve history t 3 --style dbt --known-at 1 --format csv | cut -d, -f4 | xargs)" "dbt_scd_id id-3a"
    write_lines all.csv id,code,v 3,z,d
    varve load t all.csv --mode overwrite --yes --at 2024-01-09
    expect_query "SELECT count(*) FROM varve_meta.imported_ids" 0
}

@test "the ids of empty versions join too, or the import says that they do not" {
    model "t: {key: [id], grain: day, styles: [dbt]}"
    write_lines snapshot.csv id,key_id,dbt_scd_id,dbt_valid_from,dbt_valid_to 1,a,morning,2024-01-01T08:00,2024-01-01T20:00 \
        1,twin,evening,2024-01-01T20:00, 1,b,evening,2024-01-01T20:00, 2,c,alone,2024-01-01,2024-01-01
    try varve import t snapshot.csv --style dbt --overlaps trim
    expect_stderr "dropped 3 empty versions" "the key's values at that time" "1 row before any version"
    expect_snapshot t 1,b,morning,2024-01-01,2024-01-01,2024-01-01 1,b,evening,2024-01-01,2024-01-01,
}

@test "updated_at is the source's, also where a version starts later" {
    model "t: {key: [id], time_column: changed, styles: {dbt: {updated_at: changed}}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr varve.yml 'columns: {"changed": {type: timestamp, on_change: version}}'
    sed -i 's/styles:/columns: {"changed": {type: timestamp, on_change: version}}, &/' varve.yml
    FIRST_DAY=5 load_days t "id,v,changed 1,a,2024-01-01" "id,v,changed 1,a,2024-01-02"
    expect_answer "SELECT changed, dbt_updated_at, dbt_valid_from FROM his.t_dbt ORDER BY 1" \
        2024-01-01,2024-01-01,2024-01-01 2024-01-02,2024-01-02,2024-01-06
}

@test "options are checked, printed, and changed only by apply" {
    local mistake
    for mistake in "hard_deletes: yes|new_record" "dbt_valid_to_current: 2030-01-01|before 2099" \
        "dbt_valid_to_current: \"to_date('9999-12-31')\"|without SQL" "persist: true|options: hard_deletes"; do
        model "t: {key: [id], styles: {dbt: {${mistake%|*}}}}"
        try varve apply
        expect_status 2
        expect_stderr varve.yml "${mistake#*|}"
    done
    model "t: {key: [id], styles: [dbt]}"
    load_days t "id,v 1,a"
    model "t: {key: [id], ${AS_DBT/hard/dbt_is_deleted: gone, hard}}"
    try varve load t t-1.csv
    expect_status 2
    expect_stderr "varve apply"
    varve apply
    expect_answer "SELECT dbt_valid_to, gone FROM his.t_dbt" 9999-12-31,False
    varve model >applied.yml
    try varve apply --model applied.yml --format csv
    expect_rows table,column,change
}

@test "import --query reads a snapshot in the warehouse's own database" {
    model "t: {key: [id], $AS_DBT}"
    engine_sql "CREATE SCHEMA snapshots" "CREATE TABLE snapshots.t AS
        SELECT id, v, dbt_scd_id, CAST(a AS TIMESTAMP(6)) AS dbt_valid_from, CAST(b AS TIMESTAMP(6)) AS dbt_valid_to
        FROM (VALUES (1, 'a', 'first', '2024-01-01 00:00:00', '2024-01-02 00:00:00'),
                     (1, 'b', 'second', '2024-01-02 00:00:00', '9999-12-31 00:00:00')) AS r (id, v, dbt_scd_id, a, b)"
    try_unwritten varve import t t.csv --style dbt --query "SELECT * FROM snapshots.t"
    expect_status 2
    expect_stderr "not both"
    try_unwritten varve import t --style dbt --query "SELECT * FROM snapshots.none"
    expect_status 2
    try_refused varve import t --style dbt --query "SELECT * FROM snapshots.t UNION ALL SELECT * FROM snapshots.t"
    expect_stderr "the query has" overlaps
    varve import t --style dbt --query "SELECT * FROM snapshots.t;"
    expect_snapshot t 1,a,first,2024-01-01,2024-01-01,2024-01-02,False 1,b,second,2024-01-02,2024-01-02,9999-12-31,False
    expect_query "SELECT DISTINCT id + 1, _source FROM his.t" 2,query
}

@test "model --for dbt declares what is published, and nothing else" {
    model "t: {key: [id], styles: {dbt: {}, yres: {surrogate_keys: true}}}"
    printf '%s\n' "views: {mine: {sql: SELECT id FROM his.t}}" \
        "contracts: [{version: 1, tables: {t: {columns: [id]}}}]" >>varve.yml
    load_days t "id,no,{{x}}: 1,a,b"
    engine_sql "CREATE VIEW his.by_hand AS SELECT 1 AS one"
    varve model --for dbt --output sources.yml
    try /usr/bin/python3 -c 'import yaml
document = yaml.safe_load(open("sources.yml"))
tables = {(s["name"] + "." + t["name"]).lower(): t for s in document["sources"] for t in s["tables"]}
print(document["version"], *sorted(name for name in tables if "snapshots" not in name))
print(*(column["name"] for column in tables["his.t_current"]["columns"]))'
    expect_rows "2 exposed.mine his.t his.t_current his.t_dbt his.t_errors his.t_keys his.t_yres loadmanagement.surrogatekeys pub.t pub_v1.t" \
        "id no {{ '{' }}{{ '{' }}x}}:"
    try varve model --for dtb
    expect_status 2
    expect_stderr "hint:" dbt
}
