#!/usr/bin/env bats
# Derived tables under rebuild, rename, drop, prune, erase and copy.
# shellcheck disable=SC2154  # bats's `run` sets output

load derive

synced_chain() {
    model "$JOINED" "${1-}" "$COUNTED"
    three_days
    varve sync
}

@test "a changed query takes rebuild, which keeps the row ids of the versions that stay" {
    synced_chain
    local ids
    ids=$(varve query "SELECT id, _row_id FROM his.d ORDER BY id, _version" --format csv)
    model "${JOINED/SELECT/select /* only its layout */ }" "" "$COUNTED"
    varve sync
    model "${JOINED/c.name/upper(c.name) AS shout}" "" "$COUNTED"
    try varve sync
    expect_status 3
    expect_stderr "another query" "varve rebuild d"
    expect_confirmation "column name: dropped" varve rebuild d
    expect_state d ok
    try varve show d --format csv
    expect_rows id,shout,price 1,DULCINEA,20 2,SANCHO,20
    expect_equal "$(varve query "SELECT id, _row_id FROM his.d ORDER BY id, _version" --format csv)" "$ids"
    D_KEY=plan model "SELECT plan, count(*) AS members FROM c GROUP BY plan" "" "$COUNTED"
    try varve rebuild d --yes
    expect_status 0
    expect_stderr "under another key" "the next sync will refuse the derived table n"
    expect_history d plan,members a,1,1,5 b,1,1,5 b,2,5,
    expect_query "SELECT count(*), min(_key_id) FROM his.d_keys" 2,3
    varve verify
    sed -i 's/^  c: {/  c: {derived: SELECT id FROM p, /' varve.yml
    try_refused varve rebuild c --yes
    expect_stderr "c has a history of its own"
}

@test "a rebuild that takes a load for each time writes each version once" {
    export VARVE_BATCHES=1
    model "SELECT id FROM c"
    on 1 c "id,name 1,Dulcinea 2,Sancho" "id,name 1,Dulcinea 2,Panza" "id,name 1,Dulcinea" "id,name 1,Dulcinea 3,Tome"
    varve sync
    model "SELECT id, name FROM c"
    varve rebuild d --yes
    expect_history d id,name 1,Dulcinea,1, 2,Sancho,1,2 2,Panza,2,3 3,Tome,4,
    expect_query "SELECT count(*) FROM varve_store.d__versions WHERE id = '1'" 2
}

@test "a rebuild follows the query to numbers with more decimals, and to doubles" {
    model "SELECT id, price AS amount FROM p"
    on 1 p "id,price a,25"
    varve sync
    local step
    for step in "price * 1.5=37.5" "price * 0.125=3.125" "avg(price) OVER ()=25.0"; do
        model "SELECT id, ${step%=*} AS amount FROM p"
        varve rebuild d --yes
        try varve show d --format csv
        expect_rows id,amount "a,${step#*=}"
    done
}

@test "without its query it goes on as an ordinary table" {
    model "SELECT id, name FROM c"
    three_days
    varve sync
    sed -i 's/derived: .*/}/' varve.yml
    varve rebuild d --yes
    try_refused varve undo d
    expect_stderr "from when the table was derived"
    on 6 d "id,name 1,Aldonza"
    expect_history d id,name 1,Dulcinea,1,6 1,Aldonza,6, 2,Sancho,1,6
}

@test "an input is renamed together with the query, and is not dropped" {
    synced_chain
    sed -i '/^  p:/d' varve.yml
    try_refused varve drop p --yes
    expect_stderr "p is read by the derived table d"
    try_refused varve rename p q
    sed -i 's/JOIN p ON p.id/JOIN q ON q.id/; s/p.price/q.price + 0/' varve.yml
    try_refused varve rename p q
    expect_stderr "differs in more than the name p"
    sed -i 's/ + 0//' varve.yml
    varve rename p q
    try varve sync
    expect_status 0
    expect_rows
    on 6 q "id,price b,30"
    varve sync
    expect_history n k,total 1,,1,2 1,30,2,5 1,40,5,6 1,60,6,
    sed -i '/^  n:/d' varve.yml
    varve drop n --yes
}

@test "pruning an input fixes the times before, once they are right" {
    model "$JOINED" "" "$COUNTED"
    three_days
    try_refused varve prune c --before 2024-01-05 --yes
    expect_stderr "first run \`varve sync d\`"
    varve sync
    varve prune c --before 2024-01-05 --yes
    on 3 p "id,price a,11 b,21"
    try_refused varve prune n --before 2024-01-06 --yes
    expect_stderr "n is behind from 2024-01-05"
    varve sync
    expect_history d id,price 1,,1,2 1,10,2,5 1,21,5, 2,,1,2 2,20,2,5 2,21,5,
    varve status
}

@test "an erasure leaves nothing in a chain, and the other keys' past as it was known" {
    synced_chain "persist: true"
    on 3 c "id,name,plan 1,Aldonza,a 2,Panza,b"
    varve sync
    varve snapshot create --date 2024-01-03
    varve undo c
    varve sync
    on 6 c "id,name,plan 1,Dulcinea,b 2,Sancho,a"
    expect_confirmation "n is derived from that" varve erase c 1
    refute_stored Dulcinea Aldonza
    expect_history n k,members,total 1,1,,1,2 1,1,20,2,
    try varve show d --snapshot 1 --format csv
    expect_rows id,name,price 2,Panza,20
    try varve show n --snapshot 1 --format csv
    expect_rows k,members,total 1,1,20
    expect_state d behind "for 1 time from 2024-01-06"
    varve snapshot verify
    varve sync
    varve erase c --column name --yes
    refute_stored Sancho Panza
    expect_history d id,name,price 2,,,1,2 2,,20,2,6 2,,10,6,
    varve verify
}

@test "an erasure finds a key that left before a prune, and says what it cannot work out" {
    model "$JOINED"
    three_days
    on 6 c "id,name,plan 2,Sancho,b"
    varve sync
    varve prune c --before 2024-01-07 --yes
    try varve erase c 1 --yes
    expect_status 0
    expect_stderr "those keys lose 3 versions" "d keeps 1 version from before 2024-01-07" "varve prune d"
    refute_stored Dulcinea
    expect_history d id,price 2,,1,2 2,20,2,
    varve verify
}

@test "a result that is refused does not block an erasure, nor does its message outlast it" {
    D_KEY=k model "SELECT coalesce(p.id, 'none') AS k, c.name FROM c LEFT JOIN p ON p.id = c.plan" "" \
        "e: {key: [plan], derived: \"SELECT name AS plan FROM c CROSS JOIN p\"}"
    on 1 c "id,name,plan 1,Dulcinea,a 2,Sancho,z"
    on 1 p "id,price a,10 b,20"
    try varve sync
    expect_stderr '"Dulcinea" is in 2 rows'
    try varve erase p a --yes
    expect_status 0
    expect_stderr "d cannot be worked out without what is erased, so it is emptied"
    expect_history d k,name
    expect_state d behind
    varve erase c 1 --yes
    refute_stored Dulcinea
    varve sync
    expect_history d k,name none,Sancho,1,
    varve verify
}

@test "a copy goes on from where the original was" {
    synced_chain
    on 3 c "id,name,plan 2,Sancho,a"
    varve copy --to copy.duckdb
    export VARVE_DB=copy.duckdb
    varve sync
    expect_times d 3
    expect_history n k,total 1,,1,2 1,30,2,3 1,10,3,5 1,40,5,
}
