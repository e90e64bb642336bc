#!/usr/bin/env bats

load ../helpers

@test "docs/reference/commands.md is current (else run scripts/update-command-docs)" {
    "$PROJECT_ROOT/scripts/update-command-docs" commands.md
    diff "$PROJECT_ROOT/docs/reference/commands.md" commands.md
}

@test "every command has help with examples, asked for either way" {
    for command in load show history changes log verify query model apply; do
        try varve "$command" --help
        expect_status 0
        expect_stdout "Usage: varve $command" "Examples:" "  varve $command"
        expect_equal "$(varve help "$command")" "$output"
    done
    expect_no_file warehouse.duckdb
}

@test "--version prints the version" {
    [[ $(varve --version) =~ ^varve\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

refused_with() {
    local message=$1
    shift
    try varve "$@"
    expect_status 2
    expect_stderr "error: " "hint: " "$message"
    expect_rows
}

@test "a misspelt command, flag or choice gets a suggestion" {
    refused_with "did you mean \`varve load\`" laod
    refused_with "did you mean \`varve changes\`" diff
    refused_with "did you mean --dry-run" load t a.csv --dryrun
    refused_with "did you mean --key" load t a.csv -key id
    refused_with "did you mean delta" load t a.csv --mode detla
    refused_with "a flag of \`varve load\`" show t --key id
}

@test "missing, spare and contradictory words are refused" {
    refused_with "missing its argument TABLE" load
    refused_with 'unexpected argument "u"' show t u
    refused_with "--key needs a value" load t a.csv --key --at 2024-01-01
    refused_with "--at needs a value" load t a.csv --at ""
    refused_with "--dry-run takes no value" load t a.csv --dry-run=no
    refused_with "--key is given twice" load t a.csv --key a --key b
}

@test "a flag may be repeated with the same value" {
    write_lines a.csv id,v 1,a
    try_unwritten varve load t a.csv --key id --key id --dry-run --dry-run --wait 1 --wait 1
    expect_status 0
    expect_stdout a.csv
}

@test "flags stand anywhere, and keys may start with a dash" {
    write_lines a.csv id,name -5,minus --x,dashes
    varve --key=id --db other.duckdb load t --at 2024-01-01 a.csv
    try varve history t -5 --db=other.duckdb
    expect_stdout minus
    refute_stdout dashes
    try varve history --db other.duckdb t -- --x
    expect_stdout dashes
}

@test "an error spells out control characters" {
    try varve query "SELECT 1" --output $'a\e[2J/b.csv'
    expect_status 1
    expect_stderr 'a\x1b[2J'
}
