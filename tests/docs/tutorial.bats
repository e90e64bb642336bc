#!/usr/bin/env bats
# Follows the tutorial from a stand-in for a built clone, with only the clone's program on PATH.

load ../helpers
load pages

# When a snapshot was made differs from run to run, and with it the width of its column.
without_the_clock() {
    sed -E '/^snapshot_id/,+2 { s/ +/ /g; s/--+/--/g; s/(\.999999) [-0-9]+ [0-9:.]+/\1 CLOCK/; }' "$@"
}

@test "each command of the tutorial prints what the page shows, and ends with its status" {
    local page=$PROJECT_ROOT/docs/tutorial.md
    ln -s "$PROJECT_ROOT/examples" examples
    ln -s "$(dirname "$(command -v varve)")" build
    mkdir tmp
    PATH=${PATH#*:} TMPDIR=$PWD/tmp "$BATS_TEST_DIRNAME/transcript.py" "$page" >told
    diff -u <(without_the_clock "$page") <(without_the_clock told)

    cd tmp/tmp.*
    expect_query "SELECT count(*) FROM varve_meta.snapshots" 1
    run_lines "$(blocks sh docs/tutorial.md)"
}
