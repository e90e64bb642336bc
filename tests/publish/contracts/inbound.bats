#!/usr/bin/env bats
# Contract versions in the model, and deliveries under them.

load ../../helpers

V1='  - {version: 1, tables: {t: {columns: [id, state, fax]}}}'
V2='  - {version: 2, tables: {t: {columns: [id, status, mail], renamed: {status: state}}}}'

# model TABLE_SETTINGS VERSION...
model() {
    write_lines varve.yml "tables:" "  t: {$1}" "contracts:" "${@:2}"
}

setup() {
    common_setup
    write_lines one.csv id,state,fax 1,A,f 2,B,
    write_lines two.csv id,status,mail 1,A,m 2,B,
}

refused_model() {
    try_unwritten varve apply && expect_status 2 && expect_stderr "$@" "hint:"
}

@test "a rename starts no version, and history has both names" {
    model "key: [id]" "$V1"
    varve load t one.csv --contract 1 --at 2024-01-01
    model "key: [id]" "$V1" "$V2"
    varve load t two.csv --contract 2 --at 2024-01-02
    expect_query "SELECT id, state, status, fax, mail FROM his.t ORDER BY id, _version" \
        1,A,A,f, 1,A,A,,m 2,B,B,,
    try varve history t 2 --format csv
    expect_stdout id,state,status,fax,mail
    try varve changes t --from 2024-01-01 --to 2024-01-02
    expect_status 0
    varve verify
}

@test "versions applied before any load make their columns, and loads draw no warning" {
    model "key: [id], columns: {status: {type: text}}" "$V1" "$V2"
    varve apply
    expect_query "SELECT count(state), count(status), count(fax), count(mail) FROM his.t" 0,0,0,0
    try varve load t one.csv --at 2024-01-01
    expect_status 0
    refute_stderr warning
    expect_query "SELECT state, status, mail FROM his.t ORDER BY id" A,A, B,B,
    try varve apply --format csv
    expect_rows table,column,change
}

@test "the model may call a renamed key by either name" {
    local renamed='  - {version: 2, tables: {t: {renamed: {code: id}}}}'
    model "key: [id], columns: {id: {type: integer}}" "$V1"
    varve load t one.csv --at 2024-01-01
    model "key: [code], columns: {code: {type: integer}}" "$V1" "$renamed"
    write_lines code.csv code,state,fax 1,A,f 2,B,
    varve load t code.csv --contract 2 --at 2024-01-02
    expect_query "SELECT id, code FROM his.t ORDER BY id" 1,1 2,2
}

@test "a table that the model file leaves out follows its contracts" {
    write_lines varve.yml "contracts:" "$V1"
    varve load t one.csv --key id --contract 1 --at 2024-01-01
    write_lines varve.yml "contracts:" "$V2"
    varve apply
    expect_query "SELECT status, mail FROM his.t ORDER BY id" A, B,
}

@test "a persisted current table keeps both names up to date" {
    model "key: [id], persist: true" "$V1" "$V2"
    varve load t one.csv --contract 1 --at 2024-01-01
    write_lines two.csv id,status,mail 1,C,m 2,B,
    varve load t two.csv --contract 2 --at 2024-01-02
    expect_query "SELECT state, status FROM his.t_current ORDER BY id" C,C B,B
}

@test "a delivery that does not fit its version is refused" {
    model "key: [id]" "$V1" "$V2"
    varve apply
    try_refused varve load t two.csv --contract 1
    expect_stderr "contract version 1 of table t" 'missing "state", "fax"' 'unexpected "status", "mail"'
    try_unwritten varve load t two.csv --contract 3
    expect_status 2
    expect_stderr "no contract version 3" "1, 2"
    try_unwritten varve load other two.csv --key id --contract 2
    expect_status 2
    write_lines both.csv id,state,status 1,A,A
    try_refused varve load t both.csv
    expect_stderr "stored once"
}

@test "aliases, steering columns and --entity fit a version" {
    model "key: [id], entity_column: fax, sequence: n, columns: {state: {aliases: [st]}}" "$V1"
    write_lines a.csv id,st,n 1,A,1
    varve load t a.csv --contract 1 --entity north
    expect_query "SELECT id, state, fax FROM his.t" 1,A,north
}

@test "delivers replaces the default, which leaves out derived columns" {
    model "key: [id]" \
        "  - {version: 1, tables: {t: {columns: [id, state, fax, big], derive: {big: lower(state)}}}}" \
        "  - {version: 2, tables: {t: {columns: [id, big], delivers: [id, state]}}}"
    varve load t one.csv --contract 1 --at 2024-01-01
    try_refused varve load t one.csv --contract 2 --at 2024-01-02
    expect_stderr 'unexpected "fax"'
}

@test "a plain load owes another version's column only if its sender had it last time" {
    model "key: [id], entity_column: firm" "$V1" "$V2"
    varve load t one.csv --entity a --contract 1 --at 2024-01-01
    varve load t two.csv --entity b --contract 2 --at 2024-01-01
    varve load t one.csv --entity a --at 2024-01-02
    try_refused varve load t one.csv --entity b --at 2024-01-02
    expect_stderr '"mail" is missing' "--contract N"
}

@test "contract and delivery number are logged, tell repeats apart, and pass to a replacement" {
    model "key: [id]" "$V1"
    varve load t one.csv --contract 1 --delivery 7 --at 2024-01-01
    try varve load t one.csv --contract 1 --delivery 7 --at 2024-01-01
    expect_stderr "loaded before"
    varve load t one.csv --contract 1 --delivery 8 --at 2024-01-01
    try_refused varve load t two.csv --replaces 2
    varve load t one.csv --replaces 2
    expect_query "SELECT contract, delivery FROM varve_meta.loads WHERE mode = 'full' ORDER BY load_id" \
        1,7 1,8 1,
}

@test "apply warns of a rule that reads _contract until the table tracks it" {
    local rule='  - {version: 2, tables: {t: {where: _contract = 2}}}'
    model "key: [id]" "$V1" "$rule"
    try varve apply
    expect_stderr warning "track: [contract]"
    model "key: [id], track: [contract]" "$V1" "$rule"
    try varve apply
    refute_stderr warning
    varve load t one.csv --contract 1 --at 2024-01-01
    varve load t one.csv --contract 2 --at 2024-01-02
    expect_query "SELECT count(*) FROM his.t" 4
}

@test "an applied version cannot be edited or preceded" {
    model "key: [id]" "${V1/version: 1/version: 2}"
    varve load t one.csv --at 2024-01-01
    model "key: [id]" "  - {version: 2, tables: {t: {columns: [id, state, fax], where: id > '1'}}}"
    refused_model "line 4" "version 2, table t" where "version 3"
    try_unwritten varve load t one.csv --at 2024-01-02
    expect_status 2
    model "key: [id]" "$V1"
    refused_model "version 1 is new"
}

@test "varve model prints contracts that apply again without a change" {
    model "key: [id]" \
        "  - {version: 1, tables: {t: {columns: [id, z, a], derive: {z: '1', a: '2'}, where: 'true'}}}" \
        "  - {version: 2, tables: {t: {where: null}}}"
    varve apply
    varve model >printed.yml
    grep -q "version: 2" printed.yml
    try varve apply --model printed.yml --format csv
    expect_rows table,column,change
}

@test "a rename cannot merge two columns" {
    model "key: [id]" "$V1"
    write_lines wide.csv id,state,fax,status 1,A,f,x
    varve load t wide.csv
    model "key: [id]" "$V1" "$V2"
    refused_model "version 2, table t" "another column"
    model "key: [id]" "$V1" "  - {version: 2, tables: {t: {renamed: {fax: state, state: fax}}}}"
    refused_model "another column's name"
    model "key: [id]" "$V1" "  - {version: 2, tables: {t: {columns: [id, s, state], renamed: {s: state}}}}"
    refused_model "names of one renamed column"
}

@test "mistakes in contracts name their line" {
    model "key: [id]" "$V1"
    varve apply
    model "key: [id]" "$V1" "${V2/status: state/status: stat}"
    refused_model "line 5" "no earlier version" "did you mean state?"
    model "key: [id]" "$V1" "${V2/renamed/rename}"
    refused_model "line 5" "did you mean renamed?"
    model "key: [id]" "$V1" "$V1"
    refused_model "line 5" "rising order"
    model "key: [id]" "$V1" "${V2/mail/ID}"
    refused_model "line 5" twice
}
