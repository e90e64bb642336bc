#!/usr/bin/env bats
# `varve erase --cascade`.
# shellcheck disable=SC2154  # bats's `run` sets output

load repair

shop() {
    write_lines varve.yml "tables:" \
        "  customer: {key: [id], references: {customer: [friend]}, columns: {id: {type: integer}}}" \
        "  sale: {key: [id], references: {customer: [[buyer], [payer]]}}" \
        "  line: {key: [sale, n], references: {sale: [sale]}}" \
        "  visit: {key: [id], references: {customer: [who]}}" \
        "views: {sold: {sql: SELECT what FROM his.line, persist: true}}"
    load_days customer "id,friend,name 1,,Quixote 2,1,b"
    load_days sale "id,buyer,payer Lance,001,2 s2,2,2 Helmet,2,1" "id,buyer,payer Lance,2,2 s2,2,2"
    load_days line "sale,n,what Lance,1,Windmill Lance,2,Giant s2,1,kept Helmet,1,Basin"
}

@test "it erases the keys that ever referred to it, and so on, but never within a table" {
    shop
    varve snapshot create --date 2024-01-01
    expect_confirmation "line has 3 keys to erase" varve erase customer 1 --cascade
    expect_stderr "customer has 1 key" "sale has 2 keys to erase, with 3 versions" "visit has 0 keys" \
        "snapshot 1, table line, held the key"
    refute_stored Quixote Lance Helmet Windmill Giant Basin
    expect_query "SELECT id FROM his.customer" 2
    expect_query "SELECT what FROM exposed.sold" kept
    varve verify
    varve snapshot verify
    local log
    log=$(varve log)
    varve erase customer 1 --cascade --yes
    expect_equal "$(varve log)" "$log"
}

@test "later rows that refer to it are suppressed, in any table and type, until it is lifted" {
    export VARVE_SIEVE=64
    shop
    varve erase customer 1 --cascade --yes
    FIRST_DAY=3 load_days sale "id,buyer,payer Lance,2,2 s2,2,2 s3,2,1 s4,2," "id,buyer,payer s2,2,2 s3,2,1 s4,1,"
    expect_query "SELECT id, _is_current FROM his.sale ORDER BY 1" s2,true s4,false
    FIRST_DAY=3 load_days line "sale,n,what Lance,3,x s2,1,kept"
    expect_query "SELECT what FROM his.line" kept
    write_lines visit.json '[{"id": "a", "who": 1.0}, {"id": "b", "who": 2.5}, {"id": "c", "who": 1e300}]'
    try varve load visit visit.json --format jsonl
    expect_stdout '"added":2' '"suppressed":1'

    sed -i 's/^  sale: {/  order: {columns: {from: {aliases: [payer]}}, /; s/{sale: \[sale/{order: [sale/' varve.yml
    varve rename sale order
    FIRST_DAY=5 load_days order "id,buyer,from s2,2,2 s5,2,1"
    expect_query 'SELECT id FROM his.order_current' s2
    varve erase customer 1 --lift
    varve load order order-5.csv --at 2024-01-05
    FIRST_DAY=6 load_days order "id,buyer,from Lance,1,1 s2,2,2 s5,2,1"
    expect_query 'SELECT id FROM his.order_current ORDER BY 1' s2 s5
    varve load visit visit.json
    expect_query "SELECT count(*) FROM his.visit" 3
    varve verify
}

@test "it can follow a plain erasure, and finds withdrawn rows" {
    shop
    FIRST_DAY=3 load_days sale "id,buyer,payer Undone,1,1"
    varve undo sale
    varve erase customer 1 --yes
    FIRST_DAY=3 load_days sale "id,buyer,payer s2,2,2 Later,1,1"
    try varve erase customer 1 --cascade --yes
    expect_stderr "that key was erased before" "sale has 4 keys"
    refute_stored Lance Later Undone
    varve verify
}

@test "a table whose every load is undone holds up no cascade" {
    shop
    varve erase line s2 1 --yes
    varve undo line
    sed -i 's/references: {sale: \[sale\]}/references: {sale: [what]}/' varve.yml
    try varve erase customer 1 --cascade --yes
    expect_status 0
    expect_stderr "line has 0 keys"
}

@test "a circle of references ends, with composite keys and their NULLs" {
    write_lines varve.yml "tables:" "  a: {key: [x, y], references: {b: [b]}}" "  b: {key: [id], references: {a: [p, q]}}"
    load_days a "x,y,b 1,,none 2,2,b1 3,3,b2 4,4,b3"
    load_days b "id,p,q b1,1, b2,2,2 b3,,1"
    varve erase a 1 '' --cascade --yes
    expect_query "SELECT x FROM his.a" 4
    expect_query "SELECT id FROM his.b" b3
}

@test "references that cannot be followed are refused, and none is passed over in silence" {
    shop
    local settings=("references: {customer: [buyer, payer]}" "its key is (id)"
        "references: {customer: [byuer]}" "which it lacks"
        "references: {client: [buyer]}" "no table in varve.yml refers to customer") place
    for place in 0 2 4; do
        write_lines varve.yml "tables: {sale: {key: [id], ${settings[place]}}}"
        try_unwritten varve erase customer 1 --cascade --yes
        expect_status 2
        expect_stderr "${settings[place + 1]}" hint:
    done
    write_lines varve.yml "tables: {sale: {key: [id], references: {customer: [buyer], custmer: [payer]}}," \
        "  day: {key: [id], references: {customer: [id]}, columns: {id: {type: date}}}}"
    load_days day "id 2024-01-01"
    try varve erase customer 1 --cascade --yes
    expect_status 2
    expect_stderr "sale refers to custmer, which is no table" "by the date column id"
    try varve erase customer 1 --cascade --lift
    expect_status 2
}

@test "the file shrinks" {
    write_lines varve.yml "tables: {t: {key: [id], references: {root: [id]}}}"
    wide_days t 1
    { echo id && seq 3000; } >keys.csv
    varve load root keys.csv --key id
    expect_shrinking varve erase root --keys keys.csv --cascade --yes
    expect_query "SELECT count(*) FROM his.t" 1000
}
