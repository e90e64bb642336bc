#!/usr/bin/env bats
# Published schemas, `show --contract`, and the rules that are refused.

load ../../helpers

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
    only_on duckdb "other engines do not know an alias in WHERE"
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
    refuses "map: {state: CAST(state AS INTEGER)}" "map state"
    [[ ${stderr-} =~ [\'\"](A|ended)[\'\"] ]] || fail_test "expected the value that fails"
    refute_stderr .sql
    refuses "derive: {size: sum(amount)}" "derive size"
    refuses "where: amount" "true or false"
    refuses "where: amount >" where "$([[ $ENGINE == trino ]] && echo mismatched || echo syntax error)"
    refuses "where: true) OR (true" parenthesis
    refuses "where: true; DROP TABLE varve_meta.loads" semicolon
}

@test "a rule that breaks an older version is refused" {
    add_version 2 "deal: {columns: [id], from: SELECT id FROM deal, derive: {size: ''}}"
    try_unwritten varve apply
    expect_status 2
    expect_stderr "version 1 under the rules of version 2, table deal, column state"
}

# refuses_unstable EXPRESSION...
refuses_unstable() {
    local rule
    for rule in "$@"; do
        refuses "derive: {size: \"$rule\"}" "derive size" "each time" || return
    done
}

@test "rules that cannot be repeated are refused" {
    refuses_unstable "now()" current_date "random()"
    refuses "from: SELECT * FROM deal TABLESAMPLE BERNOULLI (10)" sample
    refuses "from: SELECT * FROM his.deal" his.deal
    refuses "where: id IN (SELECT d.id FROM deal d, varve_store.deal__versions v)" deal__versions
}

@test "DuckDB's own ways to an unrepeatable rule are refused" {
    only_on duckdb "these are DuckDB's functions"
    refuses_unstable "uuid()" "age(DATE '2020-01-01')" "ago(INTERVAL 1 DAY)"
    refuses "from: SELECT * FROM deal USING SAMPLE 1" sample
    refuses "from: SELECT * FROM read_csv('deal.csv')" read_csv
    refuses "where: id IN (SELECT id FROM 'deal.csv')" deal.csv
}

@test "PostgreSQL's own ways to an unrepeatable rule are refused" {
    only_on postgres "these are PostgreSQL's functions"
    engine_sql "CREATE FUNCTION mine(bigint) RETURNS bigint IMMUTABLE RETURN 1" \
        "CREATE OPERATOR ### (FUNCTION = mine, RIGHTARG = bigint)" "CREATE TABLE other (id text)"
    refuses_unstable "gen_random_uuid()" "age(TIMESTAMP '2020-01-01')" "DATE '2020-01-01' < 'today'" \
        user "mine(amount)" "### amount" "current_setting('port')"
    refuses "where: id IN (SELECT id FROM other)" other
    refuses "where: EXISTS (WITH other AS (SELECT * FROM other) SELECT FROM other)" "reads other"
}

@test "Trino's own ways to an unrepeatable rule are refused" {
    only_on trino "these are Trino's functions"
    refuses_unstable "uuid()" "current_timezone()"
    refuses "from: SELECT * FROM TABLE(system.query(query => 'SELECT 1'))" system.query
}

@test "the clock and a syntax error are refused before a table's first load" {
    local rule
    for rule in "random() > 0" "city >"; do
        cp varve.yml good.yml
        add_version 2 "owner: {columns: [city], where: \"$rule\"}"
        try_unwritten varve apply
        expect_status 2
        expect_stderr "table owner" where
        mv good.yml varve.yml
    done
}

@test "words in strings, and FROM where no table follows, are allowed" {
    add_version 2 "deal:" "  where: deal.state IS DISTINCT FROM deal.owner" \
        "  derive: {size: \"concat('now(); today ', CAST(extract(year FROM DATE '2024-01-01') AS varchar))\"}"
    varve apply
    expect_query "SELECT DISTINCT size FROM pub.deal" "now(); today 2024"
}

@test "age between two dates is allowed" {
    only_on duckdb postgres "Trino has no age"
    add_version 2 "deal: {derive: {size: \"extract(year FROM age(DATE '2024-01-01', DATE '2020-01-01'))\"}}"
    varve apply
    expect_query "SELECT DISTINCT size FROM pub.deal" 4
}

@test "show orders a rule's text by its bytes" {
    add_version 2 "letters:" "  {from: deal, columns: [letter]," \
        "   derive: {letter: \"CASE amount WHEN 10 THEN 'a' WHEN 20 THEN 'B' END\"}}"
    varve apply
    try varve show letters --format jsonl
    expect_rows '{"letter":"B"}' '{"letter":"a"}' '{"letter":null}'
}

@test "a new version mends a rule that a later value broke" {
    add_version 2 "deal: {derive: {size: CAST(id AS INTEGER)}}"
    varve apply
    echo z,A,x,1 >>deal.csv
    varve load deal deal.csv --at 2024-01-02
    add_version 3 "deal: {derive: {size: \"CAST(nullif(id, 'z') AS INTEGER)\"}}"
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
    empty_warehouse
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

@test "a user's view is neither replaced nor dropped" {
    engine_sql "CREATE VIEW pub.mine AS SELECT 1 AS own"
    cp varve.yml first.yml
    add_version 2 "mine: {from: deal, columns: [id]}"
    try_unwritten varve apply
    expect_stderr pub.mine "rename it"
    mv first.yml varve.yml
    add_version 2 "other: {from: deal, columns: [id]}"
    varve apply
    expect_query "SELECT own FROM pub.mine" 1
    try varve query "SELECT id FROM pub.deal"
    expect_status 2
}

@test "a long name is published again, with a column of another type" {
    local name=a_published_table_whose_name_is_longer_than_what_some_engines_can_keep
    add_version 2 "$name: {from: deal, columns: [id, amount]}"
    varve apply
    add_version 3 "$name: {map: {amount: \"concat('n', CAST(amount AS varchar))\"}}"
    varve apply
    try varve show "$name" --contract 2 --format csv
    expect_rows id,amount 1,n500 2,n10 3,n20
    expect_query "SELECT max(amount) FROM pub_v2.\"$name\"" n500
}

@test "grants and a user's view on a published view outlast new rules and a wider stored type" {
    only_on postgres "only PostgreSQL ties views and grants to what they read"
    engine_sql "GRANT SELECT ON pub.deal, pub_v1.deal_snapshots TO PUBLIC" \
        "CREATE VIEW mine AS SELECT id FROM pub.deal"
    sed -i "s/{type: integer}/{type: 'decimal(30,2)'}/" varve.yml
    add_rename
    varve apply
    varve snapshot create --date 2024-01-01 --contract 1
    expect_query "SELECT id FROM mine ORDER BY 1" 1 3
    expect_query "SELECT has_table_privilege('public', 'pub.deal', 'SELECT'),
                         has_table_privilege('public', 'pub_v1.deal_snapshots', 'SELECT')" true,true
}

@test "a version with a window function can be followed by another" {
    add_version 2 'ranks: {from: deal, columns: [id, place], derive: {place: "row_number() OVER (ORDER BY id)"}}'
    varve apply
    add_version 3 'ranks: {columns: [id, place], where: place = 1}'
    try varve apply
    expect_status 0
    expect_stdout "new rules; rows: 0 enter, 2 leave, 0 change"
    expect_query "SELECT place FROM pub_v2.ranks" 1
}
