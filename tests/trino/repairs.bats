#!/usr/bin/env bats
# Which repairs Trino refuses by name, and which it takes.

load ../helpers

@test "what cannot be whole or not at all is refused, and keys are erased from a file" {
    write_lines 1.csv id,v 1,a 2,b 3,c
    varve load t 1.csv --key id --at 2024-01-01
    local words
    for words in "drop t --yes" "rename t u" "rebuild t --yes" "prune --before 2024-01-01 --yes" \
        "erase t 1 --cascade --yes" "erase t --column v --yes" "snapshot drop 1 --yes"; do
        # shellcheck disable=SC2086
        try varve $words
        expect_status 2
        expect_stderr "\`${words%% *}" "does not work on Trino" hint:
    done
    write_lines keys.csv id 1 2
    varve erase t --keys keys.csv --yes
    varve erase t 2 --lift
    varve load t 1.csv --at 2024-01-02
    expect_versions 2,b,2, 3,c,1,
}
