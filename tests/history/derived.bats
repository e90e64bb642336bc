#!/usr/bin/env bats
# Derived tables: cases that tests/property/derived/ comes across only now and then.

load ../helpers

# The highest value hides the others from `top`, and from the tables that follow from that.
write_chain() {
    write_lines varve.yml 'tables:' '  c: {key: [id], max_deletes: 100%}' \
        '  top: {key: [k], derived: "SELECT 1 AS k, max(v) AS v FROM c"}' \
        '  second: {key: [k], derived: "SELECT k, v FROM top"}' \
        '  third: {key: [k], derived: "SELECT k, v FROM second"}'
}

# load_day DAY ROW...
load_day() {
    write_lines c.csv id,v "${@:2}"
    varve load c c.csv --at "2024-01-0$1"
}

@test "an erasure that uncovers a change gives it to every table of a chain" {
    write_chain
    load_day 1 1,a Quixote,z
    load_day 2 1,b Quixote,z
    varve sync
    varve erase c Quixote --yes
    local table
    for table in top second third; do
        expect_query "SELECT v, _valid_from FROM his.$table ORDER BY 2" \
            'a,2024-01-01 00:00:00' 'b,2024-01-02 00:00:00'
    done
    varve status
    varve verify
}

@test "an erasure warns of each table of a chain that keeps versions from before a prune" {
    write_chain
    load_day 1 1,a Quixote,z
    load_day 2 1,a
    varve sync
    varve prune top --before 2024-01-03 --yes
    try varve erase c Quixote --yes
    expect_status 0
    expect_stderr 'second keeps 1 version from before 2024-01-03' 'third keeps 1 version from before 2024-01-03'
}

@test "an erasure warns of a key that a prune has left in a derived table" {
    write_lines varve.yml 'tables:' '  c: {key: [id], max_deletes: 100%}' \
        '  d: {key: [v], derived: "SELECT v, id FROM c"}'
    load_day 1 1,a Quixote,Dulcinea
    load_day 2 1,a
    varve sync
    varve prune d --before 2024-01-03 --yes
    try varve erase c Quixote --yes
    expect_status 0
    expect_stderr 'd keeps 1 version from before 2024-01-03'
}

@test "an erasure warns of the fixed past, also if an overwrite has taken the key's versions" {
    write_lines varve.yml 'tables:' '  c: {key: [id], max_deletes: 100%}' '  p: {key: [id]}' \
        '  d: {key: [v], derived: "SELECT c.v, c.id FROM c LEFT JOIN p ON p.id = c.id"}'
    load_day 1 1,a Quixote,Dulcinea
    write_lines later.csv id,v 1,a
    varve load p later.csv --at 2024-01-01
    varve sync
    varve prune p --before 2024-01-03 --yes
    varve load c later.csv --at 2024-01-04 --mode overwrite --yes
    varve sync
    try varve erase c Quixote --yes
    expect_status 0
    expect_stderr 'd keeps 2 versions from before 2024-01-03'
}

@test "a new column that a NATURAL join compares changes the earlier times too" {
    only_on duckdb postgres "Trino has no NATURAL join"
    write_lines varve.yml 'tables:' '  c: {key: [id]}' '  p: {key: [id]}' \
        '  d: {key: [id], derived: "SELECT id FROM c NATURAL JOIN p"}'
    load_day 1 1,a
    write_lines p.csv id 1
    varve load p p.csv --at 2024-01-01
    varve sync
    varve load p c.csv --at 2024-01-02
    varve sync
    expect_query 'SELECT id, _valid_from FROM his.d' '1,2024-01-02 00:00:00'
}
