#!/usr/bin/env bats
# What `make install` lays down works after a move, away from the checkout.
# shellcheck disable=SC2016

load ../helpers

setup_file() {
    cmake --install "$(realpath "${VARVE_BUILD:-$PROJECT_ROOT/build}")" --prefix "$BATS_FILE_TMPDIR/first" >/dev/null
    export PREFIX=$BATS_FILE_TMPDIR/moved
    mv "$BATS_FILE_TMPDIR/first" "$PREFIX"
}

@test "the program loads with its own copy of DuckDB" {
    "$PREFIX/bin/varve" load shops "$PROJECT_ROOT"/examples/extracts/shops-2024-03-0[46].csv --at name --key id
    "$PREFIX/bin/varve" verify
    [[ -d $PREFIX/lib/varve ]] || skip "this build uses an installed DuckDB"
    try ldd "$PREFIX/bin/varve"
    expect_stdout "$PREFIX/bin/../lib/varve/libduckdb.so"
    grep -q "Permission is hereby granted" "$PREFIX/share/doc/varve/licences/duckdb.txt"
}

@test "the C program of docs/how-to/install.md links through pkg-config, and loads" {
    ! ldd "$PREFIX/lib/libvarve.so" | grep -q asan || skip "a sanitized library needs a sanitized program"
    sed -n '/^```c$/,/^```$/{/```/!p}' "$PROJECT_ROOT/docs/how-to/install.md" >main.c
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig pkg-config --cflags --libs varve)
    cc -Wall -Wextra -Werror main.c "${flags[@]}" -Wl,-rpath,"$PREFIX/lib"
    write_lines monday.csv id,v 1,a
    ./a.out
    expect_query "SELECT id, v FROM his.customer" 1,a
}

@test "the manual is installed whole, in its folders" {
    diff -r "$PROJECT_ROOT/docs" "$PREFIX/share/doc/varve/docs"
}

@test "the man page renders without a warning, with commands, flags and examples" {
    try groff -man -ww -Tutf8 -P-cbou "$PREFIX/share/man/man1/varve.1"
    expect_equal "${stderr-}" ""
    expect_stdout "varve erase TABLE" "--max-deletes" 'varve query "SELECT count(*) FROM his.customer_current"'
}

# in_bash WORD...: what bash offers for the last word.
in_bash() {
    bash -c 'source "$0"; COMP_WORDS=(varve "$@"); COMP_CWORD=$#
        _varve varve "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        "$PREFIX/share/bash-completion/completions/varve" "$@"
}

@test "bash completes commands, flags and choices, and leaves files to the shell" {
    expect_equal "$(in_bash lo)" "load log"
    expect_equal "$(in_bash snapshot c)" create
    expect_equal "$(in_bash load t --max-d)" --max-deletes
    expect_equal "$(in_bash show t --format js)" "json jsonl"
    expect_equal "$(in_bash load t "")" ""
}

@test "zsh completes a flag at its prompt" {
    try timeout 30 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "fpath=($0 \$fpath); autoload compinit; compinit -Du; varve() { echo \"<\$*>\" }"
        zpty -w shell "varve load t --max-d"$'"'\t'"'
        zpty -r shell said "*<load*>*"; echo $said' "$PREFIX/share/zsh/site-functions"
    expect_stdout "<load t --max-deletes>"
}

@test "fish completes commands and choices" {
    try env HOME="$PWD" fish --no-config -c 'source $argv; complete -C "varve era"; complete -C "varve show t --format par"' \
        "$PREFIX/share/fish/vendor_completions.d/varve.fish"
    expect_stdout erase parquet
}
