#!/usr/bin/env bats
# What `varve sql` prints and refuses.

load ../../helpers

setup() {
    common_setup
    only_on duckdb "printing needs no server"
}

write_model() {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" "    columns: {id: {}, v: {}}" "${@/#/    }"
}

@test "the table comes from the warehouse, whose engine is the default" {
    write_lines a.csv "id,Full Name" 1,Ada
    varve load t a.csv --key id
    try_unwritten varve sql t
    expect_status 0
    expect_stdout "for DuckDB" '"Full Name" VARCHAR'
    refute_stdout varve_hash
    try varve sql u
    expect_status 2
}

@test "the model file is enough if it lists the columns" {
    write_model "source: {url: 'postgresql://ann:hunter2@db/x', query: SELECT 1}"
    try varve sql t --dialect postgres
    expect_stdout 'PROCEDURE "his"."update_t"'
    refute_stdout hunter2
    expect_no_file warehouse.duckdb
    write_lines varve.yml "tables: {t: {key: [id]}}"
    try varve sql t
    expect_status 2
    expect_stderr "does not give its columns" "hint:"
}

@test "a model file that differs from the warehouse must be applied first" {
    write_lines a.csv id,v 1,a
    varve load t a.csv --key id
    write_model "mode: delta"
    try varve sql t
    expect_status 2
    expect_stderr "varve apply"
}

@test "what the printed load cannot do exactly is refused" {
    local case
    for case in "duckdb|hash: sha512" "postgres|track: [contract]" "trino|mode: overwrite" "tsql|mode: append"; do
        write_model "${case#*|}"
        try varve sql t --dialect "${case%|*}"
        expect_status 2
        expect_stderr "cannot load with" "hint:"
        expect_rows
    done
    write_model "batch_column: b" "max_adds: 5"
    try varve sql t
    expect_stderr "max_changes or max_adds with a batch_column"
    write_model "time_column: at" "mode: overwrite"
    try varve sql t
    expect_stderr "the mode overwrite and a time_column"
}

@test "a name that PostgreSQL would cut is refused" {
    write_lines varve.yml "tables: {t: {key: [id], columns: {$(printf 'x%.0s' {1..64}): {}}}}"
    try varve sql t --dialect postgres
    expect_status 2
    expect_stderr "63 bytes"
}

@test "a name over SQL Server's 128 characters is refused, a derived one too" {
    local name
    name=$(printf 'é%.0s' {1..126})
    write_lines varve.yml "tables: {t: {key: [id], columns: {$name😀: {}}}}"
    varve sql t --dialect tsql >t.sql
    write_lines varve.yml "tables: {t: {key: [id], columns: {x$name😀: {}}}}"
    try varve sql t --dialect tsql
    expect_status 2
    expect_stderr "128 characters" "hint:"
    name=$(printf 'x%.0s' {1..122})
    write_lines varve.yml "tables: {$name: {key: [id], columns: {v: {}}}}"
    try varve sql "$name" --dialect tsql --part setup
    expect_stderr "${name}_current" "128 characters"
    try varve sql "$name" --dialect tsql --part load
    expect_stderr "update_$name" "128 characters"
}

@test "what the T-SQL leaves out is named in a warning" {
    write_model "time_zone: Europe/Oslo" "styles: {bragi: {}, vault: {persist: true}}"
    try varve sql t --dialect tsql
    expect_stderr "leaves out checks and persist" "leaves out the style bragi"
    expect_stdout 'VIEW "his"."t_vault"'
    refute_stdout t_bragi
}

# Keywords and functions, which are the words in capitals and those that a bracket follows.
words_of() {
    python3 -c '
import re, sys
code = re.sub(r"""--.*|N\x27[^\x27]*\x27|"[^"]*"|[@#]\w+""", " ", sys.stdin.read())
print(*sorted({word.upper() for word in re.findall(r"\b(?:[A-Z]\w*|[a-z]\w*(?=\()|sp_\w+|sys\.\w+)", code)}), sep="\n")'
}

@test "the T-SQL has only the listed words, and docs/how-to/load-without-varve.md names those that are new" {
    local folder=$BATS_TEST_DIRNAME/tsql table word
    for table in plain events batches wiped typed; do
        varve sql "$table" --model "$folder/varve.yml" --dialect tsql >"$table.sql"
        expect_equal "$(grep -o 'INTO #[a-z_]*' "$table.sql" | sort | uniq -d)" ""
    done
    write_lines a.csv id,v,gone 1,a,b
    varve load t a.csv --key id --at 2024-01-01
    varve prune t --before 2024-01-01 --yes
    write_lines varve.yml "tables: {t: {key: [id], columns: {gone: {retired: true}}}}"
    varve apply
    varve sql t --dialect tsql >retired.sql
    expect_equal "$(cat ./*.sql | words_of)" "$(grep -hv '^#' "$folder"/{first,later}_words.txt | xargs -n1 | LC_ALL=C sort)"
    for word in $(grep -v '^#' "$folder/later_words.txt" | xargs); do
        grep -qiE "\`[^\`]*\b$word\b[^\`]*\`" <(grep '^|' "$PROJECT_ROOT/docs/how-to/load-without-varve.md") ||
            fail_test "docs/how-to/load-without-varve.md lacks $word"
    done
}

parse_tsql() {
    sqlfluff parse --dialect tsql --templater raw --config sqlfluff.ini "$1" >tree.txt || { grep -A20 "parsing violations" tree.txt && false; }
}

@test "the T-SQL says that it is unrun, and a T-SQL parser takes it" {
    write_lines sqlfluff.ini "[sqlfluff]" "large_file_skip_byte_limit = 0"
    # The parser takes half a minute over the nested casts in the hash of a decimal or a double.
    write_model "mode: delta" "delete_marker: {column: op, values: [D]}"
    varve sql t --dialect tsql --output t.sql
    grep -q "IS UNRUN" t.sql
    # It also takes minutes over a long procedure, so each step goes apart from the frame.
    # The restatement's queries alone would take five, and are left to tsql.bats.
    sed '/^-- One load at a time/,/^DROP TABLE/d' t.sql >frame.sql
    sed -n '/^-- One load at a time/,/^DROP TABLE/{s/^$/GO/;p}' t.sql |
        sed '/^-- Their versions that the statements/,/^-- Retire the stored rows/d' >steps.sql
    grep -q "^INSERT" steps.sql
    parse_tsql frame.sql
    mkdir steps
    csplit -s -z -f steps/ -b %02d.sql steps.sql '/^GO$/+1' '{*}'
    parse_tsql steps
    varve sql t --dialect postgres --part load | grep -A3 '^CREATE TEMP' | head -3 >other.sql
    run ! parse_tsql other.sql
}
