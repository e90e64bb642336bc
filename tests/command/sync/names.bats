#!/usr/bin/env bats
# Which history each table of a source goes to.
# shellcheck disable=SC2016  # the backticks are varve's

load source

@test "a vanished table is refused until it is given an alias, or retired" {
    night 0
    source_sql "ALTER TABLE b RENAME TO c"
    night 3
    expect_stderr "public.b has vanished" 'aliases: ["public.c"]' "retired: true"
    model tables: "  b: {aliases: [public.c]}"
    night 0
    expect_loads a,0,0,0 b,0,0,0
    expect_states a,ok b,ok
    source_sql "ALTER TABLE c RENAME TO d; ALTER TABLE a RENAME v TO w"
    model tables: "  b: {aliases: [public.c, d]}" "  a: {columns: {v: {aliases: [w]}}}"
    night 0
    expect_loads a,0,0,0 b,0,0,0
    source_sql "DROP TABLE d"
    model tables: "  b: {aliases: [public.c, d], retired: true}"
    night 0
    expect_loads a,0,0,0
    varve apply
    rm varve.yml
    night 0
    expect_states a,ok b,ok
}

@test "a table of the same name in another schema gets the history only by an alias" {
    night 0
    source_sql "CREATE TABLE x.b (LIKE b INCLUDING ALL); INSERT INTO x.b VALUES (1, 2)"
    night 3
    expect_stderr "x.b would share the name b with public.b"
    model '    tables: ["!public.b"]'
    night 3
    expect_stderr "x.b would share the name b with public.b" "give b that alias"
    model tables: "  b: {retired: true}"
    night 3
    model '    tables: ["!public.b"]' tables: "  b: {aliases: [x.b]}"
    night 0
    expect_loads a,0,0,0 b,0,1,0
}

@test "a new prefix moves no table into another's history" {
    source_sql "CREATE TABLE p_a (LIKE a INCLUDING ALL)"
    night 0
    model "    prefix: p_"
    night 3 --keep-going
    expect_stderr "public.a would share the name p_a" "public.b would leave its history b for p_b"
    expect_query "SELECT count(*) FROM his.p_a" 0
}

@test "names that differ in case, or collide with a view, are refused with a hint that works" {
    source_sql 'CREATE TABLE "A" (id int PRIMARY KEY); CREATE TABLE b_current (id int PRIMARY KEY)'
    night 3
    expect_stderr 'aliases: ["public.A"]' 'aliases: ["public.b_current"]'
    model tables: "  upper: {aliases: [public.A]}" "  present: {aliases: [public.b_current]}"
    night 0
    expect_loads upper,0,0,0 a,2,0,0 b,1,0,0 present,0,0,0
    expect_states a,ok b,ok present,ok upper,ok
}

@test "two sources share no history, and each keeps its own aliases" {
    model "  two: {url: '$URL&port=5432'}"
    night 3 --dry-run
    expect_loads a,2,0,0 b,1,0,0
    night 3
    expect_loads a,2,0,0 b,1,0,0
    expect_stderr "two: public.a would share the name a" 'give two a `prefix`'
    model "  two: {url: '$URL&port=5432', prefix: t_}"
    night 0
    expect_states a,ok b,ok t_a,ok t_b,ok
    source_sql "ALTER TABLE b RENAME TO c"
    model "  two: {url: '$URL&port=5432', prefix: t_}" \
        tables: "  b: {aliases: [public.c]}" "  t_b: {aliases: [public.c]}"
    night 0
    expect_loads a,0,0,0 b,0,0,0 t_a,0,0,0 t_b,0,0,0
}

@test "a source under a new name keeps its tables, and still misses one that has vanished" {
    night 0
    source_sql "ALTER TABLE b RENAME TO c"
    sed -i s/db:/crm:/ varve.yml
    night 3
    source_sql "ALTER TABLE c RENAME TO b"
    expect_stderr "crm: public.b has vanished"
    night 0
    rm varve.yml
    night 0
    expect_loads a,0,0,0 b,0,0,0
    write_lines varve.yml "sources: {other: {url: '$URL&port=5432'}}"
    night 3
    expect_stderr "other: public.a would share the name a with public.a of the source crm"
}

@test "a table that was loaded by hand is taken over, and one with a source of its own is not" {
    write_lines a.csv id,v 1,a 2,old
    varve load a a.csv --key id --at 2023-12-31
    model tables: "  b: {key: [id], source: {url: '$URL', query: SELECT 7 AS id}}"
    night 3 --keep-going
    expect_loads a,0,1,0 b,1,0,0
    expect_stderr 'public.b would share the name b with a table that has a `source`'
    expect_query "SELECT id FROM his.b" 7
}

@test "a source's table is renamed, rekeyed and dropped only as the model has it" {
    night 0
    try_refused varve rename a first
    expect_stderr 'first: {aliases: ["public.a"]}'
    try_refused varve drop b --yes
    expect_stderr '"!public.b"'
    model '    tables: ["!public.b"]' 'tables: {first: {key: [v], aliases: [public.a]}}'
    varve rename a first
    varve drop b --yes
    varve rebuild first --yes
    source_sql "DROP TABLE b; UPDATE a SET id = 7 WHERE id = 1"
    night 0
    expect_loads first,0,1,0
    varve status
    varve verify
}

@test "a cascade does not follow the references that only the catalog has" {
    night 0
    try_unwritten varve erase a 1 --cascade --yes
    expect_status 2
    model "tables: {b: {references: {a: [a_id]}}}"
    varve erase a 1 --cascade --yes
    source_sql "INSERT INTO b VALUES (2, 1), (3, 2)"
    night 0
    expect_query "SELECT id FROM his.b" 3
}
