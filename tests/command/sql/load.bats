#!/usr/bin/env bats
# The printed SQL, run alone, gives the history that `varve load` gives.
# shellcheck disable=SC2034  # compare.bash reads HEADER and TABLE

load ../../helpers
load compare

setup() {
    common_setup
    only_on duckdb postgres "tests/trino/script.bats has a shorter series"
    HEADER=id,v
}

plain_model() {
    model "key: [id]" "columns: {id: {type: integer}, v: {type: text}}" "$@"
}

@test "full deliveries, late and corrected ones too, and then varve goes on" {
    plain_model "styles: [yres, dbt, vault]" "persist: true" "checks: {named: v IS NOT NULL}"
    deliver 01 1,a 2,b 3,c
    deliver 04 1,a 2,B 4,
    deliver 03 1,x 2,b 3,c
    deliver 04 1,a 2,C 4,
    deliver 05 1,a 2,C 3,c 4,
    expect_same_history 8
    expect_query "SELECT v FROM his.t_current WHERE id = 2" C
    expect_query "SELECT v FROM his.t_as_of(TIMESTAMP '2024-01-03 00:00:00') WHERE id = 1" x
    expect_query "SELECT count(*) FROM his.t_errors" 1
    client setup.sql
    reference_load 2024-01-02 1,a 2,y 3,c
    varve load t delivery.csv --at 2024-01-02 --source crm
    deliver 06 1,a 2,C 3,z 4,
    expect_same_history 11
}

@test "deltas with a delete marker, a sequence and repeated rows" {
    HEADER=id,v,n,op
    plain_model "mode: delta" "sequence: n" "delete_marker: {column: op, values: [D]}"
    deliver 01 1,a,1, 2,b,1,I
    deliver 05 1,,1,D 2,c,2,U 2,d,1,U 3,e,1, 3,e,1,
    deliver 03 1,x,1, 3,y,1,
    expect_same_history 6
}

@test "a reload restarts every key, and fixes what came before" {
    plain_model
    deliver 01 1,a 2,b
    MODE=reload deliver 03 1,a 2,c
    deliver 04 1,a 2,c
    expect_same_history 4
    refused "the reload in load 2 fixed the history" 02 1,a 2,b
}

@test "awkward names, a composite key, partitions and untracked columns" {
    # shellcheck disable=SC2016  # the dollars are in a name
    TABLE='O'\''Neil "x"; --$body$' HEADER='source,Order No,_x,select,load_id'
    model "key: [source, Order No]" "partition: [source]" "hash: md5" \
        "columns: {source: {}, Order No: {}, _x: {}, select: {on_change: ignore}, load_id: {on_change: overwrite}}"
    deliver 01 "n,1,it's,a,a" n,,å,a,a s,1,c,a,a
    deliver 03 "n,1,it's,b,b" n,2,d,a,a
    deliver 02 s,1,e,c,c
    deliver 01 "n,1,it's,z,a" n,,å,a,a
    expect_same_history 5
}

@test "rows with their own times, in deltas" {
    HEADER=id,v,at
    plain_model "mode: delta" "time_column: at"
    deliver 10 1,a,2024-01-01 1,b,2024-01-05 2,c,2024-01-02
    deliver 11 1,b,2024-01-03 2,d,2024-01-02
    expect_same_history 3
}

@test "rows with their own times, in full deliveries" {
    HEADER=id,v,at
    plain_model "time_column: at"
    deliver 05 1,a,2024-01-01 2,b,2024-01-02 3,c,2024-01-02
    deliver 09 1,x,2024-01-07 2,y,2024-01-03
    expect_same_history 5
    refused "must come in order" 07 1,a,2024-01-01 2,b,2024-01-02
}

@test "batches are deliveries of their own, late ones too, and each has the limit" {
    HEADER=id,v,day
    plain_model "batch_column: day" "max_deletes: 50%"
    deliver 20 1,a,2024-01-01 2,b,2024-01-01 1,A,2024-01-05 1,A,2024-01-07 2,b,2024-01-07 3,c,2024-01-07
    deliver 20 1,x,2024-01-03 2,b,2024-01-03 1,A,2024-01-09 2,b,2024-01-09
    expect_same_history 6
    refused "the time of the batch is empty" 20 1,a,
    refused "would remove 2 of 2 keys" 20 7,a,2024-01-10
    refused "2024-01-11 00:00:00 would remove 2 of 3 keys" 20 {1,2,3},a,2024-01-10 1,a,2024-01-11
    MAX_DELETES=2 deliver 20
    expect_same_history 6
}

@test "an overwrite deletes the history, unless it is late or a snapshot reads that" {
    plain_model "mode: overwrite"
    deliver 01 1,a 2,b
    deliver 04 2,b 2,b 3,c
    MODE=full deliver 05 1,a 2,B 3,c
    expect_same_history 4
    MODE=full refused "the overwrite in load 2 fixed the history" 03 1,a 2,b
    refused "would delete load 3" 04 1,a 2,b
    varve snapshot create --date 2024-01-05
    refused "snapshot 1 reads the history" 06 1,a 2,b
}

@test "grain: day keeps a day's last state" {
    plain_model "grain: day"
    printed_load "2024-01-01 09:00:00" "(1, 'a')" && reference_load 2024-01-01T09:00:00 1,a
    printed_load "2024-01-01 17:00:00" "(1, 'b')" && reference_load 2024-01-01T17:00:00 1,b
    expect_same_history 1
    refused "later that day" 01 1,c
}

@test "every type has the hash of varve load, under each algorithm" {
    local hash hashes=(sha256) bytes="unhex('00ff')" uuid=a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
    [[ $ENGINE == duckdb ]] || hashes+=(sha512) bytes="decode('00ff', 'hex')"
    HEADER=id,d,f,b,day,at,x,j,u
    for hash in "${hashes[@]}"; do
        empty_warehouse && rm -f reference.duckdb
        model "key: [id]" "hash: $hash" "columns: {id: {}, d: {type: 'decimal(9,3)'}, f: {type: double},
          b: {type: boolean}, day: {type: date}, at: {type: timestamp}, x: {type: binary}, j: {type: json},
          u: {type: uuid}}" "json: native"
        printed_load "2024-01-01 00:00:00" \
            "('é😀', -0.50, 0.1, TRUE, '2024-02-29', '2024-01-02 03:04:05.000006', $bytes, '[1]', '${uuid^^}')"
        reference_load 2024-01-01 "é😀,-0.50,0.1,true,2024-02-29,2024-01-02 03:04:05.000006,00ff,[1],$uuid"
        expect_same_history 1
    done
}

@test "text that is no JSON breaks no view under json: native" {
    model "key: [id]" "json: native" "columns: {id: {}, v: {type: json}}"
    deliver 01 '1,[1]'
    if [[ $ENGINE == postgres ]]; then
        refused "invalid input syntax for type json" 02 '1,[1'
    else
        printed_load "2024-01-02 00:00:00" "('1', '[1')"
        expect_query "SELECT json_type(v) FROM his.t_current" VARCHAR
    fi
}

@test "a delivery that cannot be trusted is refused before anything is written" {
    model "key: [id]" "columns: {id: {type: integer}, v: {required: true}}"
    deliver 01 1,a 2,b
    refused "duplicate key with differing values: id 7" 02 1,a 7,b 7,c
    refused "the key is empty" 02 1,a ,b
    refused "v is empty, but it is required" 02 1,a 8,
    refused "has no rows and would remove 2 of 2 keys" 02
    MAX_DELETES=0 refused "would remove 1 of 2 keys" 02 1,a 9,b
    MAX_DELETES=2 deliver 02
    expect_same_history 2
}

@test "max_deletes as a share" {
    plain_model "max_deletes: 25%"
    deliver 01 1,a 2,b 3,c 4,d
    refused "would remove 2 of 4 keys" 02 1,a 2,b
    deliver 02 1,a 2,b 3,c
    expect_same_history 4
}

@test "max_changes and max_adds hold, or the printing is refused" {
    plain_model "max_changes: 1" "max_adds: 50%"
    deliver 01 1,a 2,b
    refused "would change 2 keys, with 2 alive, more than max_changes" 02 1,x 2,x
    MODE="delta" refused "--max-adds 2" 02 3,c 4,d
    deliver 02 1,x 2,b 3,c
    expect_same_history 4
    write_lines events.yml "tables: {e: {key: id, mode: delta, time_column: at, max_adds: 5, columns: {id: , v: }}}"
    try varve sql e --model events.yml --db none.duckdb
    expect_status 2
    expect_stderr "max_changes or max_adds on a delta with a time_column"
}

@test "SQL that was printed for an earlier definition is refused" {
    plain_model
    deliver 01 1,a
    write_lines wider.csv id,v,w 1,a,b
    varve load t wider.csv --at 2024-01-02
    refused "another definition" 03 1,a
    run ! client setup.sql
    expect_stdout "another definition"
}

@test "SQL for a table with former columns serves its own warehouse and a new one" {
    write_lines wrong.json '[{"id": 1, "junk": true}]'
    write_lines right.csv id,v 01,a
    varve load t wrong.json --key id --at 2024-01-01
    varve load t right.csv --replaces 1
    varve sql t --part setup --output setup.sql
    client setup.sql
    expect_equal "$(varve show t --known-at 1 --format csv | xargs)" "id,junk 1,true"
    varve sql t --part load --output load.sql
    empty_warehouse
    client setup.sql
    client setup.sql
    run_printed_load 2024-01-02 "('02', 'b')"
    expect_equal "$(varve show t --known-at 1 --format csv | xargs)" "id,v 02,b"
    expect_equal "$(varve log --format csv | cut -d, -f20 | xargs)" "versions 1"
    varve verify
}

@test "after a prune, only SQL that was printed since loads, and it keeps the numbers and the limit" {
    plain_model
    deliver 01 1,a 2,b
    MAX_DELETES=1 deliver 02 1,b
    varve prune t --before 2024-01-02 --yes
    run ! run_printed_load 2024-01-03 "(1, 'c')"
    expect_stdout "another definition"
    varve sql t --part load --dialect "$ENGINE" --output load.sql
    run ! run_printed_load 2024-01-02 "(1, 'c')"
    expect_stdout "a prune fixed the history"
    run_printed_load 2024-01-04 "(1, 'c'), (2, 'back')"
    run_printed_load 2024-01-03 "(1, 'late'), (2, 'late')"
    expect_query "SELECT id, _version FROM his.t ORDER BY 1, 2" 1,2 1,3 1,4 2,2 2,3
    varve verify
}
