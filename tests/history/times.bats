#!/usr/bin/env bats
# `varve times`

load ../helpers

times() {
    varve times "$@" --format csv | tail -n +2 | cut -d, -f1 | sed 's/ 00:00:00//' | paste -sd ' '
}

@test "each batch has a time, and a withdrawn, pruned or overwritten one has none" {
    write_lines batches.csv id,v,day 1,a,2024-01-01 1,a,2024-01-02 1,b,2024-01-03
    write_lines one.csv id,v 1,c
    varve load t batches.csv --key id --batch-column day
    varve load t one.csv --batch-column none --at 2024-01-05
    varve undo t
    expect_equal "$(times t)" "2024-01-01 2024-01-02 2024-01-03"
    expect_equal "$(times t --known-at 2)" "2024-01-01 2024-01-02 2024-01-03 2024-01-05"
    varve prune t --before 2024-01-02 --yes
    expect_equal "$(times t)" "2024-01-02 2024-01-03"
    varve load t one.csv --batch-column none --mode overwrite --at 2024-01-09 --yes
    expect_equal "$(times t)" "2024-01-09"
}

@test "events have their own times, and a sample keeps the first and the last" {
    write_lines events.csv id,v,op,at 1,a,u,2024-01-01 2,a,u,2024-01-02 1,b,u,2024-01-03 2,,d,2024-01-04 \
        1,c,u,2024-01-05 1,d,u,2024-01-06
    varve load t events.csv --key id --mode delta --time-column at --delete-marker op=d --at 2024-01-06
    expect_equal "$(times t)" "2024-01-01 2024-01-02 2024-01-03 2024-01-04 2024-01-05 2024-01-06"
    expect_equal "$(times t --sample 2)" "2024-01-01 2024-01-03 2024-01-06"
    expect_equal "$(times t --sample 9)" "$(times t)"
}
