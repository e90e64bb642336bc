#!/usr/bin/env bats
# Published schemas, `show --contract`, and the rules that are refused.

load ../helpers

setup() {
    common_setup
    cat >varve.yml <<'YAML'
tables:
  deal:
    key: [id]
    columns: {amount: {type: integer}}
  owner:
    key: [owner]
contracts:
  - version: 1
    tables:
      deal:
        columns: [id, state, owner, amount, size]
        derive: {size: "CASE WHEN amount >= 100 THEN 'large' ELSE 'small' END -- in euros"}
YAML
    write_lines deal.csv id,state,owner,amount 1,A,x,500 2,ended,y,10 3,A,y,20
    write_lines owner.csv owner,city x,Oslo y,Rome
    varve load deal deal.csv --at 2024-01-01 >/dev/null
}

# add_version NUMBER LINE...: the lines are the entries of its `tables`.
add_version() {
    printf '  - version: %s\n    tables:\n' "$1" >>varve.yml
    printf '      %s\n' "${@:2}" >>varve.yml
}

add_rename() {
    add_version 2 "deal:" \
        "  columns: [id, status, amount, size, label]" \
        "  renamed: {status: state}" \
        "  map: {status: \"replace(status, 'A', 'active')\"}" \
        "  derive: {twice: amount * 2, label: \"size || twice\"}" \
        "  where: status = 'active'" \
        "closed: {from: deal, columns: [id], where: \"status = 'ended'\"}"
}

# refuses RULE TEXT...: a second version with this rule for `deal` is refused, with each TEXT.
refuses() {
    cp varve.yml good.yml
    add_version 2 "deal:" "  $1"
    try_unwritten varve apply
    mv good.yml varve.yml
    expect_status 2 && expect_stderr "version 2" "table deal" "hint:" "${@:2}"
}

@test "an old schema keeps its columns and takes the latest rules" {
    add_rename
    varve apply
    try varve query "SELECT * FROM pub_v1.deal ORDER BY id" --format csv
    expect_rows id,state,owner,amount,size 1,active,x,500,large 3,active,y,20,small
    expect_query "SELECT * FROM pub.deal ORDER BY id" 1,active,500,large,large1000 3,active,20,small,small40
    try varve show closed --format csv
    expect_rows id 2
}

@test "old rules borrow what they lack from later ones" {
    add_rename
    varve apply
    try varve show deal --rules 1 --format csv
    expect_rows id,status,amount,size,label 1,A,500,large,large1000 2,ended,10,small,small20 3,A,20,small,small40
    try varve show closed --rules 1 --format csv
    expect_rows id 2
}

@test "show names a version or table that does not exist" {
    try varve show deal --contract 7
    expect_status 2
    expect_stderr 7
    try varve show owner --contract 1
    expect_status 2
    expect_stderr "no table owner"
}

@test "maps see the unmapped values" {
    add_version 2 "deal: {map: {state: owner, owner: state}}"
    varve apply
    expect_query "SELECT state, owner FROM pub.deal WHERE id = '1'" x,A
}

@test "a query joins its tables at one time on both axes" {
    varve load owner owner.csv --at 2024-01-01
    add_version 2 "placed:" "  columns: [id, city]" \
        "  from: WITH deal AS (SELECT * FROM deal WHERE amount > 100) SELECT * FROM deal JOIN owner USING (owner)"
    write_lines owner.csv owner,city,id x,Bern,9 y,Rome,9
    varve load owner owner.csv --at 2024-02-01
    try varve show placed --format csv
    expect_rows id,city 1,Bern
    try varve show placed --at 2024-01-15 --format csv
    expect_rows id,city 1,Oslo
    try varve show placed --known-at 2 --format csv
    expect_rows id,city 1,Oslo
}

@test "a later column does not change a past reading" {
    varve load owner owner.csv --at 2024-01-01
    add_version 2 "placed: {columns: [id, city], from: SELECT * FROM deal NATURAL JOIN owner}"
    varve apply
    write_lines owner.csv owner,city,state,id x,Oslo,NO,8 y,Rome,IT,9
    varve load owner owner.csv --at 2024-02-01
    try varve show placed --known-at 2 --format csv
    expect_rows id,city 1,Oslo 2,Rome 3,Rome
}

@test "a later column does not capture an alias in a past reading" {
    add_version 2 "bands: {columns: [band], from: \"SELECT *, amount > 99 AS band FROM deal WHERE band\"}"
    varve apply
    write_lines deal.csv id,state,owner,amount,band 1,A,x,500,true 2,ended,y,10,true 3,A,y,20,true
    varve load deal deal.csv --at 2024-02-01
    try varve show bands --known-at 1 --format csv
    expect_rows band true
}

@test "a table waits for its first load without blocking others" {
    add_version 2 "deal: {}" "cities: {columns: [city], from: SELECT city FROM owner}"
    varve load deal deal.csv --at 2024-01-02
    expect_query "SELECT count(*) FROM pub_v2.deal" 3
    varve load owner owner.csv
    expect_query "SELECT * FROM pub.cities ORDER BY 1" Oslo Rome
}

@test "a view that leaves pub is dropped from it, and stays in its own schema" {
    add_version 2 "ids: {from: deal, columns: [id]}"
    varve apply
    expect_query "SELECT table_schema, table_name FROM information_schema.tables
                  WHERE table_schema LIKE 'pub%' AND table_name NOT LIKE '%snapshots' ORDER BY 1" \
        pub,ids pub_v1,deal pub_v2,ids
}

@test "broken rules are refused" {
    refuses "derive: {size: amuont + 1}" "derive size" amuont
    refuses "map: {state: CAST(state AS INTEGER)}" "map state" "Could not convert"
    refute_stderr .sql
    refuses "derive: {size: sum(amount)}" "derive size"
    refuses "where: amount" "true or false"
    refuses "where: amount >" "syntax error"
    refuses "where: true) OR (true" parenthesis
    refuses "where: true; DROP TABLE varve_meta.loads" semicolon
}

@test "a rule that breaks an older version is refused" {
    add_version 2 "deal: {columns: [id], from: SELECT id FROM deal, derive: {size: ''}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "version 1 under the rules of version 2, table deal, column state"
}

@test "rules that cannot be repeated are refused" {
    local rule
    for rule in "now()" current_date "random()" "uuid()" "age(DATE '2020-01-01')" "ago(INTERVAL 1 DAY)"; do
        refuses "derive: {size: \"$rule\"}" "derive size" "each time"
    done
    refuses "from: SELECT * FROM deal USING SAMPLE 1" sample
    refuses "from: SELECT * FROM his.deal" his.deal
    refuses "from: SELECT * FROM read_csv('deal.csv')" read_csv
    refuses "where: id IN (SELECT id FROM 'deal.csv')" deal.csv
}

@test "words in strings and age between two dates are allowed" {
    add_version 2 "deal:" "  derive: {size: \"'now(); ' || year(age(DATE '2024-01-01', DATE '2020-01-01'))\"}"
    varve apply
    expect_query "SELECT DISTINCT size FROM pub.deal" "now(); 4"
}

@test "a new version mends a rule that a later value broke" {
    add_version 2 "deal: {derive: {size: CAST(id AS INTEGER)}}"
    varve apply
    echo z,A,x,1 >>deal.csv
    varve load deal deal.csv --at 2024-01-02
    add_version 3 "deal: {derive: {size: TRY_CAST(id AS INTEGER)}}"
    varve apply
    expect_query "SELECT count(*), sum(size) FROM pub_v2.deal" 4,6
}

@test "a published table cannot take the name of the snapshots' view" {
    add_version 2 "deal: {}" "deal_snapshots: {from: deal, columns: [id]}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr deal_snapshots
}

@test "a dry run tells what each schema gains and loses, and counts the rows that move" {
    add_rename
    try_unwritten varve apply --dry-run --format csv
    expect_status 0
    expect_stdout "pub_v2.deal,status,column gained" "pub_v2.deal,owner,column lost" \
        "pub.closed,,table gained" "0 enter, 1 leave, 2 change"
}

@test "the next version mends a rule that proves wrong at the table's first load" {
    rm -f warehouse.duckdb
    cat >varve.yml <<'EOF'
tables:
  t: {key: [id]}
contracts:
  - version: 1
    tables:
      t: {columns: [id, v], where: "colour = 'red'"}
EOF
    varve apply
    printf 'id,v\n1,red\n2,blue\n' >a.csv
    try varve load t a.csv
    expect_status 2
    cat >>varve.yml <<'EOF'
  - version: 2
    tables:
      t: {columns: [id, v], where: "v = 'red'"}
EOF
    try varve load t a.csv
    expect_status 0
    expect_query "SELECT id FROM pub_v1.t" 1
}
