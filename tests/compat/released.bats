#!/usr/bin/env bats
# A warehouse that an earlier release wrote gives the same answers, and can be loaded on.

load ../helpers

open_archive() {
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")" || return
    empty_warehouse
    tar --extract --zstd --file "$1"
    [[ $ENGINE == duckdb ]] || psql -Xq -v ON_ERROR_STOP=1 "$VARVE_DB" -f warehouse.sql >/dev/null
}

@test "each released warehouse answers as it did" {
    only_on duckdb postgres "an Iceberg table's files name their own place, so they cannot be packed"
    local archive
    for archive in "$BATS_TEST_DIRNAME"/released/*-"$ENGINE".tar.zst; do
        open_archive "$archive"
        ./ask >now
        diff answers now
        ./carry-on >now
        diff later-answers now
    done
}
