#!/usr/bin/env bats
# A withdrawn load has no say in later ones, and what was known while it stood stays readable.

load ../../helpers

setup() {
    common_setup
    write_lines first.csv id,v 1,A
    write_lines wrong.json '[{"id": "1", "v": "X", "zip": 7, "junk": true}]'
    write_lines right.csv id,v,zip 1,A,00123
}

slip() {
    varve load t first.csv --key id --at 2024-01-01
    varve load t wrong.json --at 2024-01-02
}

# expect_shown "FLAG..." LINE...
expect_shown() {
    local flags
    read -ra flags <<<"$1"
    try varve show t "${flags[@]}" --format jsonl
    expect_rows "${@:2}"
}

@test "an undo takes its load's columns out, and they can come back with another type" {
    slip
    varve snapshot create --date 2024-01-02
    varve undo t
    expect_shown "" '{"id":"1","v":"A"}'
    varve load t right.csv --at 2024-01-03
    expect_shown "" '{"id":"1","v":"A","zip":"00123"}'
    expect_query "SELECT * FROM his.t_current" 1,A,00123
    expect_shown "--known-at 2" '{"id":"1","v":"X","zip":7,"junk":true}'
    expect_shown "--snapshot 1" '{"id":"1","v":"X","zip":7,"junk":true}'
    expect_shown "--known-at 3" '{"id":"1","v":"A"}'
    try varve changes t --load 3 --format csv
    expect_rows _change,_changed,id,v,zip,junk 'changed,"v,zip,junk",1,A,,'
    varve verify
    varve snapshot verify
}

@test "a replacement is read without the replaced load's types, and compared with its values" {
    slip
    varve load t right.csv --replaces 2
    expect_shown "" '{"id":"1","v":"A","zip":"00123"}'
    try varve changes t --load 4
    expect_stdout "7 → 00123" "true → NULL"
    varve verify
}

@test "a replacement with its columns in another order is compared by value" {
    write_lines first.csv id,a,b 1,x,y 2,p,q
    varve load t first.csv --key id --at 2024-01-01
    write_lines swapped.csv id,b,a 1,x,y 2,q,p
    varve load t swapped.csv --replaces 1
    expect_query "SELECT added, changed, removed FROM varve_meta.loads WHERE load_id = 3" 0,1,0
    try varve changes t --format csv
    [[ $output == $'_change,_changed,id,b,a\nchanged,"b,a",1,x,y' ]]
    try varve changes t --each --format csv
    [[ $output == $'_change,_changed,id,b,a,_at\nchanged,"b,a",1,x,y,2024-01-01 00:00:00' ]]
    varve verify
}

@test "a replacement's changes stay the same when a column is no longer tracked" {
    write_lines varve.yml "tables: {t: {key: [id]}}"
    load_days t "id,a,b 1,x,y 2,p,q"
    write_lines right.csv id,a,b 1,x,y 2,r,q
    varve load t right.csv --replaces 1
    write_lines varve.yml "tables: {t: {key: [id], columns: {b: {on_change: ignore}}}}"
    varve apply
    try varve changes t --format csv
    [[ $output == $'_change,_changed,id,a,b\nchanged,a,2,r,q' ]]
}

@test "the changes of a new first load lack the columns of the undone one" {
    write_lines varve.yml "tables: {t: {key: [id]}}"
    load_days t "id,a,b 1,x,y"
    varve undo t
    load_days t "id,a 1,x"
    try varve changes t --format csv
    [[ $output == $'_change,_changed,id,a\nadded,,1,x' ]]
}

@test "a derived table follows an input whose values have moved to other columns" {
    write_lines varve.yml "tables: {t: {key: [id]}, d: {key: [id], derived: 'SELECT id, a FROM t'}}"
    write_lines first.csv id,a,b 1,x,y
    varve load t first.csv --at 2024-01-01
    varve sync
    write_lines swapped.csv id,b,a 1,x,y
    varve load t swapped.csv --replaces 1
    varve sync
    expect_query "SELECT id, a FROM his.d" 1,y
    varve undo t 4
    varve load t first.csv --at 2024-01-01
    varve sync
    expect_query "SELECT id, a FROM his.d" 1,x
    varve verify
}

@test "a refused replacement leaves the load and its columns" {
    slip
    write_lines twice.csv id,v 1,A 1,B
    try_refused varve load t twice.csv --replaces 2
}

@test "after its only load is undone, a table takes a new key type, column order and mode" {
    write_lines wrong.json '[{"v": 1, "id": 7}]'
    write_lines right.csv id,v 007,A 7,B 8,C
    write_lines fewer.csv id,v 007,A 7,B
    varve load t wrong.json --key id --mode delta --at 2024-01-01
    varve undo t
    varve load t right.csv --key id --at 2024-01-01
    varve load t fewer.csv --at 2024-01-02
    expect_shown "" '{"id":"007","v":"A"}' '{"id":"7","v":"B"}'
    expect_shown "--known-at 1" '{"v":1,"id":7}'
    expect_query "SELECT _key_id FROM his.t WHERE id = '7'" 1
    varve verify
}

@test "the key stays, and so does the mode unless --key is given" {
    varve load t first.csv --key id --mode delta --at 2024-01-01
    varve undo t
    try_unwritten varve load t first.csv --key v
    expect_status 2
    try varve load t first.csv --format csv
    expect_stdout 3,t,delta
}

@test "a table without a key does not keep a withdrawn column in it" {
    write_lines wider.csv id,v,w 1,A,x
    varve load t first.csv --at 2024-01-01
    varve load t wider.csv --at 2024-01-02
    varve undo t
    varve load t first.csv --at 2024-01-03
    expect_query "SELECT _key_json FROM his.t_keys" '"{""id"":""1"",""v"":""A""}"'
    try varve history t 1 A --format csv
    expect_stdout "1,A,2024-01-01 00:00:00,,true"
    varve verify
}

@test "spellings go back to what the standing loads proved" {
    write_lines varve.yml "tables: {t: {key: id, columns: {d: {type: date}, n: {type: 'decimal(9,2)'}}}}"
    write_lines european.csv id,d,n 1,25/12/2024,5
    write_lines american.csv id,d,n 1,12/25/2024,\$5
    write_lines unclear.csv id,d,n 1,03/04/2024,€5
    varve load t american.csv --at 2024-01-01
    try_refused varve load t unclear.csv --replaces 1
    expect_stderr "is ambiguous"
    varve load t european.csv --replaces 1
    varve load t american.csv --at 2024-01-02
    varve undo t
    varve load t unclear.csv --at 2024-01-03
    expect_query "SELECT d FROM his.t_current" 2024-04-03
}

@test "an undo names the loads that were read by its spelling or converted to its type" {
    write_lines varve.yml "tables: {t: {key: id, columns: {d: {type: date}}}}"
    write_lines wrong.json '[{"id": "1", "d": "12/25/2024", "zip": 7}]'
    write_lines plain.csv id,d 1,2024-01-01
    write_lines misread.csv id,d,zip 1,03/04/2024,00123
    varve load t plain.csv --at 2024-01-01
    varve load t wrong.json --at 2024-01-02
    varve load t misread.csv --at 2024-01-03
    try varve undo t 2
    expect_stderr "load 3 read the ambiguous values of column d as load 2" \
        "column zip keeps the type integer that load 2 gave it" "also undo 3"
    try_refused varve load t misread.csv --at 2024-01-04
    expect_stderr "is ambiguous"
}

@test "only an undo that cannot be exact names the untracked columns" {
    write_lines varve.yml "tables: {t: {key: id, columns: {colour: {on_change: ignore}}}}"
    write_lines bad.csv id,v,colour 1,A,BAD
    write_lines good.csv id,v,colour 1,A,GOOD
    varve load t bad.csv --at 2024-01-01
    varve load t good.csv --at 2024-01-02
    varve load t bad.csv --at 2024-01-03
    try varve undo t 3
    refute_stderr warning
    try varve undo t 1
    expect_stderr 'warning: the untracked column "colour" may keep values of load 1'
    varve load t good.csv --mode delta --at 2024-01-02
    expect_query "SELECT colour FROM his.t" GOOD
}

@test "a withdrawn value does not stop a change of type, and still shows as it was known" {
    write_lines varve.yml "tables: {t: {key: id}}"
    write_lines numbers.csv id,v 1,5
    write_lines words.csv id,v 1,five x,6
    varve load t numbers.csv --at 2024-01-01
    varve load t words.csv --at 2024-01-02
    varve snapshot create --date 2024-01-02
    write_lines varve.yml "tables: {t: {key: id, columns: {id: {type: integer}, v: {type: integer}}}}"
    try_unwritten varve apply
    expect_status 2
    varve undo t
    varve apply
    varve load t numbers.csv --at 2024-01-03
    expect_shown "" '{"id":1,"v":5}'
    expect_versions 1,5,1,
    expect_shown "--known-at 2" '{"id":"1","v":"five"}' '{"id":"x","v":"6"}'
    varve verify
    varve snapshot verify
}

@test "a value that an undo could bring back does stop it" {
    write_lines varve.yml "tables: {t: {key: id}}"
    write_lines numbers.csv id,v 1,5
    write_lines words.csv id,v 1,five
    varve load t words.csv --at 2024-01-01
    varve load t words.csv --at 2024-01-02
    varve load t numbers.csv --at 2024-01-02
    varve undo t 1
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {type: integer}}}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr '"five" would not survive'
}

@test "and so does a key that a standing load only rejected or removed" {
    local flags
    write_lines other.csv id,v,op 1,A,U 007,,D
    for flags in "--bad-rows reject" "--mode delta --delete-marker op=D"; do
        empty_warehouse
        write_lines varve.yml "tables: {t: {key: id, columns: {v: {required: true}}}}"
        # shellcheck disable=SC2086
        varve load t other.csv --at 2024-01-01 $flags
        varve load t first.csv --at 2024-01-02 --missing-columns empty
        varve undo t
        write_lines varve.yml "tables: {t: {key: id, columns: {id: {type: integer}, v: {required: true}}}}"
        try_unwritten varve apply
        expect_status 2
        expect_stderr '"007" would not survive'
    done
}

@test "a withdrawn column is no obstacle to an alias, and a withdrawn declaration is forgotten" {
    write_lines varve.yml "tables: {t: {key: id, columns: {zip: {type: integer}}}}"
    write_lines renamed.csv id,value,zip 1,A,7
    varve load t first.csv --at 2024-01-01
    varve load t renamed.csv --missing-columns empty --at 2024-01-02
    varve undo t
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {aliases: [value]}}}}"
    write_lines renamed.csv id,value,zip 1,A,007
    varve load t renamed.csv --at 2024-01-02
    expect_shown "" '{"id":"1","v":"A","zip":"007"}'
}

@test "a column that a contract, check or view needs stays, empty and without a say" {
    slip
    write_lines varve.yml "tables: {t: {key: id}}" "views: {zips: {sql: SELECT zip FROM his.t, persist: true}}" \
        "contracts: [{version: 1, tables: {t: {columns: [id, flag], derive: {flag: NOT junk}}}}]"
    varve apply
    varve snapshot create --date 2024-01-02
    varve undo t
    try varve load t first.csv --at 2024-01-03
    refute_stderr warning
    expect_shown "" '{"id":"1","v":"A","zip":null,"junk":null}'
    varve load t right.csv --at 2024-01-04
    expect_query "SELECT zip FROM exposed.zips WHERE zip IS NOT NULL" 00123
    expect_shown "--snapshot 1" '{"id":"1","flag":false}'
    varve snapshot verify
}

@test "a view that was made by hand does not stop an undo, and survives it" {
    slip
    engine_sql "CREATE SCHEMA mine" "CREATE VIEW mine.zips AS SELECT id, zip FROM his.t_current"
    varve undo t
    varve load t first.csv --at 2024-01-03
    expect_query "SELECT id, zip FROM mine.zips" 1,
    engine_sql "DROP VIEW mine.zips"
    varve load t first.csv --at 2024-01-04
    expect_shown "" '{"id":"1","v":"A"}'
}

@test "an erasure reaches withdrawn rows whose key the table can no longer hold" {
    write_lines wrong.csv id,v 007,Secret abc,Hidden 1,Kept
    write_lines right.json '[{"id": 7, "v": "B"}]'
    varve load t wrong.csv --key id --at 2024-01-01
    varve load t right.json --replaces 1
    varve erase t 007 --yes
    varve erase t abc --yes
    expect_shown "--known-at 1" '{"id":"1","v":"Kept"}'
    expect_shown ""
    varve erase t abc --lift
    varve verify
}

@test "undoing the middle of x, y, x leaves one version, whatever apply did meanwhile" {
    local policies policy
    write_lines t-2024-01-01.csv id,v,seen 1,x,1
    write_lines t-2024-01-02.csv id,v,seen 1,y,2
    write_lines t-2024-01-03.csv id,v,seen 1,x,3
    for policies in "ignore version" ignore; do
        empty_warehouse
        for policy in version $policies; do
            write_lines varve.yml "tables: {t: {key: id, columns: {v: {on_change: $policy}, seen: {on_change: ignore}}}}"
            varve apply
            varve load t t-*.csv --at name
        done
        varve undo t 2
        expect_versions 1,x,1,
        varve verify
    done
}

@test "so does correcting it, while versions that only the old model told apart stay" {
    local policy
    write_lines t-2024-01-01.csv id,v 1,x 2,x
    write_lines t-2024-01-02.csv id,v 1,y 2,y
    write_lines t-2024-01-03.csv id,v 1,x 2,z
    for policy in version ignore version; do
        write_lines varve.yml "tables: {t: {key: id, columns: {v: {on_change: $policy}}}}"
        varve apply
        varve load t t-*.csv --at name
    done
    write_lines fix.csv id,v 1,x
    varve load t fix.csv --mode delta --at 2024-01-02
    write_lines varve.yml "tables: {t: {key: id, on_change: ignore}}"
    varve apply
    varve undo t 2
    expect_versions 1,x,1, 2,x,1,3 2,z,3,
    varve verify
}

@test "replacing the first load with another mode makes that the table's" {
    write_lines two.csv id,v 1,A 2,B
    varve load t two.csv --key id --mode delta --at 2024-01-01
    varve load t first.csv --at 2024-01-02
    varve load t two.csv --replaces 1 --mode full
    varve load t first.csv --at 2024-01-03
    expect_versions 1,A,1, 2,B,1,3
}

@test "under a contract a withdrawn column leaves too, and a rename can take its name" {
    local model=("tables: {t: {key: id}}" contracts: "- {version: 1, tables: {t: {columns: [id, v]}}}")
    write_lines varve.yml "${model[@]}"
    write_lines renamed.csv id,value 1,A
    varve load t first.csv --at 2024-01-01
    varve load t renamed.csv --missing-columns empty --at 2024-01-02
    varve undo t
    expect_shown "" '{"id":"1","v":"A"}'
    varve load t renamed.csv --missing-columns empty --at 2024-01-02
    write_lines varve.yml "${model[@]}" "- {version: 2, tables: {t: {columns: [id, value], renamed: {value: v}}}}"
    varve load t renamed.csv --replaces 4 --contract 2
    expect_versions 1,A,1,
    expect_query "SELECT value FROM pub.t" A
    varve verify
}

@test "the model's spelling of a name replaces that of a withdrawn load" {
    write_lines shouted.csv ID,V 1,A
    varve load t shouted.csv --key id
    varve undo t
    write_lines varve.yml "tables: {t: {key: id, columns: {v: {required: true}}}}"
    varve load t first.csv
    expect_shown "" '{"id":"1","v":"A"}'
}
