#!/usr/bin/env bats
# load --query: the same history as from a file, without the rows leaving the engine.
load ../helpers

# rows NAMES ROW...: a query with these rows.
rows() {
    local IFS=,
    echo "SELECT * FROM (VALUES ${*:2}) AS sent ($1)"
}

@test "a query's result is a delivery, with its own types" {
    varve load t --key id --at 2024-01-01 --query "$(rows id,v "(1,'a')" "(2,'b')"); "
    try varve load t --at 2024-01-02 --format csv --query "$(rows v,id "('c',1)" "('d',3)") -- note"
    expect_stdout ",query," ",2,1,1,1,"
    expect_versions 1,a,1,2 1,c,2, 2,b,1,2 3,d,2,
    try varve show t --format jsonl
    expect_rows '{"id":1,"v":"c"}' '{"id":3,"v":"d"}'
}

@test "zeros at the end of an unconstrained numeric are no change" {
    only_on postgres "no other engine has such a type"
    varve load t --key id --at 2024-01-01 --query "$(rows id,v "(1,1.50)" "(2,100.0)")"
    varve load t --at 2024-01-02 --query "$(rows id,v "(1,1.5)" "(2,100)")"
    expect_versions 1,1.5,1, 2,100,1,
}

@test "a query runs in UTC, as in varve query" {
    only_on postgres "its clients choose a zone"
    PGTZ=Asia/Tokyo varve load t --key id --at 2024-01-01 --query "SELECT 1 AS id, CAST(timestamptz '2024-01-01 23:00Z' AS date) AS v"
    expect_versions 1,2024-01-01,1,
}

@test "a query and a file with the same values make one version, in every type" {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    columns:" "      id: {type: integer}" \
        "      d: {type: 'decimal(8,2)'}" "      f: {type: double}" "      b: {type: boolean}" \
        "      day: {type: date}" "      ts: {type: timestamp}" "      j: {type: json}"
    write_lines a.csv id,d,f,b,day,ts,j,v '1,1.50,0.1,yes,2024-02-29,2024-01-02 03:04:05.000006,[1],7' 2,,,,,,,
    varve load t a.csv --at 2024-01-01
    VARVE_TRACE=1 try varve load t --at 2024-01-02 --query "
        SELECT 1 AS id, CAST(1.5 AS DECIMAL(20,4)) AS d, CAST(0.1 AS REAL) AS f, TRUE AS b,
               DATE '2024-02-29' AS day, TIMESTAMP '2024-01-02 03:04:05.000006' AS ts, '[ 1 ]' AS j, 7 AS v
        UNION ALL SELECT 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL"
    expect_status 0
    expect_stderr queried/judged
    VARVE_TRACE=1 try varve load t --at 2024-01-03 --mode delta --query "
        SELECT id, CAST(d AS DECIMAL(20,4)) AS d, f, b, day, ts, CAST(NULL AS VARCHAR) AS j, v
        FROM his.t_current"
    expect_status 0
    refute_stderr queried/judged
    expect_query "SELECT id, _version, day FROM his.t ORDER BY 1, 2" 1,1,2024-02-29 1,2,2024-02-29 2,1,
    expect_query "SELECT sum(changed) FROM varve_meta.loads WHERE load_id = 2" 0
    varve verify
}

@test "a value that does not fit is a bad row, never rounded" {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    columns:" \
        "      v: {type: 'decimal(3,1)', required: true}"
    local query
    query=$(rows id,v "(1,1.50)" "(2,1.55)" "(3,100.00)" "(NULL,1.00)" "(5,NULL)" "(6,99.90)")
    try_refused varve load t --query "$query"
    expect_stderr "has 4 bad rows" '"1.55"' '"100' "the key is empty" "it is required"
    varve load t --query "$query" --bad-rows reject --at 2024-01-01
    expect_versions 1,1.5,1, 6,99.9,1,
    expect_query "SELECT count(DISTINCT _line) FROM his.t_errors" 4
}

@test "the same result in another order is a repeat, and another result is not" {
    varve load t --key id --at 2024-01-01 --query "$(rows id,v "(1,'a')" "(2,'b')")"
    try_unwritten varve load t --at 2024-01-01 --query "$(rows id,v "(2,'b')" "(1,'a')")"
    expect_stderr "loaded before"
    varve load t --at 2024-01-01 --query "$(rows id,v "(1,'b')" "(2,'a')")"
    expect_versions 1,b,1, 2,a,1,
}

@test "a query steers a load: row times, markers and the entity" {
    write_lines varve.yml "tables:" "  t:" "    key: [firm, id]" "    entity_column: firm" \
        "    mode: delta" "    time_column: ts" "    delete_marker: {column: op, values: [D]}"
    varve load t --entity "o'x" --query "$(rows id,v,ts,op "(1,'a',DATE '2024-01-01','I')" \
        "(1,'b',DATE '2024-01-02',NULL)" "(1,NULL,DATE '2024-01-04',' D ')")"
    expect_versions 1,a,1,2 1,b,2,4
    try_refused varve load t --entity "o'x" \
        --query "$(rows firm,id,v,ts,op "('other',1,'a',DATE '2024-01-09','I')")"
    expect_stderr "the delivery is for the entity"
}

@test "a time without an offset is in the table's zone, and one with an offset is not" {
    varve load t --key id --time-zone Europe/Oslo --query "
        SELECT 1 AS id, TIMESTAMP '2024-07-01 12:00:00' AS plain,
               CAST('2024-07-01 12:00:00+05:00' AS TIMESTAMP WITH TIME ZONE) AS zoned"
    varve load u --key id --time-zone Europe/Oslo --query "
        SELECT 1 AS id, CAST('2024-07-01 12:00:00+05:00' AS TIMESTAMP WITH TIME ZONE) AS zoned"
    expect_query "SELECT t.*, u.zoned FROM his.t_current t, his.u_current u" \
        "1,2024-07-01 10:00:00,2024-07-01 07:00:00,2024-07-01 07:00:00"
}

@test "a query that is wrong, writes, or comes with a file is refused" {
    write_lines a.csv id,v 1,a
    varve load t a.csv --key id
    local query
    for query in "SELECT nothing FROM nowhere" "DELETE FROM varve_meta.loads" "SELECT 1; SELECT 2"; do
        try_unwritten varve load t --query "$query"
        expect_status 2
        expect_stderr "--query" "hint:"
    done
    try_unwritten varve load t a.csv --query "SELECT 1"
    expect_status 2
    try_refused varve load t --query "SELECT * FROM his.t_current WHERE FALSE"
    try_refused varve load t --query "$(rows id,v "('1','a')" "('1','b')")"
}
