#!/usr/bin/env bats
# Whatever points at the manual leads somewhere, and its contents have every page.

load ../helpers

# expect_findings CHECK ROOT LINE...
expect_findings() {
    try "$BATS_TEST_DIRNAME/links.py" "$1" "$2"
    expect_status 0 && expect_rows "${@:3}"
}

@test "each relative link in a page leads to a file, and to a heading in it" {
    expect_findings links "$PROJECT_ROOT"
}

@test "each page that the source names exists" {
    expect_findings mentions "$PROJECT_ROOT"
}

@test "the manual's contents list each page" {
    expect_findings contents "$PROJECT_ROOT"
}

@test "a broken link, anchor or mention is found, and so is a page that is not listed" {
    # A variable, so that this file names no page that is missing.
    local manual=docs
    mkdir -p $manual/part src
    write_lines $manual/README.md "# Contents" "[a](part/a.md) [b](part/gone.md) [c](#contents) [d](#other)"
    write_lines $manual/part/a.md "## A \`--flag\`, too" '```sh' "# comment" '```' \
        "[a](#a---flag-too) [b](../part/a.md#comment)"
    write_lines $manual/part/b.md "# Unlisted"
    write_lines src/a.c "/* $manual/part/a.md, $manual/a.md and $manual/part/b.md#listed */"
    expect_findings links . "$manual/README.md: part/gone.md" "$manual/README.md: #other" \
        "$manual/part/a.md: ../part/a.md#comment"
    expect_findings mentions . "src/a.c: $manual/a.md" "src/a.c: $manual/part/b.md#listed"
    expect_findings contents . $manual/part/b.md
}
