#!/usr/bin/env bats
# A failure or a kill at any step leaves the target as it was, and the same command then works.
# It tries a sample of the steps, and all with VARVE_TEST_STRIDE=1.

load ../../helpers
load copy

# break_each_step MANNER TARGET CHECK...: CHECK holds after each fault, until there is no step left
# and the copy is made. MANNER is "" or ":kill".
break_each_step() {
    local step code
    for ((step = 1; ; step += ${VARVE_TEST_STRIDE:-7})); do
        code=0
        VARVE_FAULT=$step$1 varve copy --to "$2" --replace >/dev/null 2>"stderr$1" || code=$?
        ((code)) || break
        if [[ -n $1 ]]; then
            expect_equal "$code" 137
        else
            ((code <= 2)) # 2 where the old file could not be looked into
            grep -q VARVE_FAULT stderr
        fi
        "${@:3}"
    done
    ((step > 40))
    VARVE_DB=$2 expect_versions 1,a,1,2 1,b,2, 2,a,1,
}

# side_by_side FAILED KILLED CHECK: those two targets get the failures and the kills.
side_by_side() {
    break_each_step :kill "$2" "$3" "$2" 3>&- &
    local killer=$!
    break_each_step "" "$1" "$3" "$1"
    wait "$killer"
}

is_as_before() {
    cmp old.duckdb "$1"
    [[ $1 == killed.duckdb || ! -e $1.scrub ]]
}

@test "a file is the old one or the new one" {
    deliver t "--key id --at 2024-01-01" id,v 1,a 2,a
    varve copy --to old.duckdb
    cp old.duckdb failed.duckdb
    cp old.duckdb killed.duckdb
    deliver t "--at 2024-01-02" id,v 1,b 2,a
    side_by_side failed.duckdb killed.duckdb is_as_before
    expect_files killed killed.duckdb
}

@test "a database is empty or whole" {
    from_file_to_server
    two_days
    local failed=$TARGET
    new_database
    # Anything that was left would make the next attempt end otherwise, as a refusal.
    side_by_side "$failed" "$TARGET" true
}

@test "a file that cannot grow leaves the old one" {
    two_days
    varve copy --to copy.duckdb
    cp copy.duckdb old.duckdb
    try bash -c 'trap "" XFSZ; ulimit -f 100; varve copy --to copy.duckdb --replace'
    expect_status 1
    cmp old.duckdb copy.duckdb
    expect_files copy copy.duckdb
}
