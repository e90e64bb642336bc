#!/usr/bin/env bats
# A warehouse that an earlier release wrote gives the same answers, and can be loaded on.

load ../helpers

open_archive() {
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")" || return
    empty_warehouse
    tar --extract --zstd --file "$1"
    case $ENGINE in
    postgres) psql -Xq -v ON_ERROR_STOP=1 "$VARVE_DB" -f warehouse.sql >/dev/null ;;
    trino) "$PROJECT_ROOT/tests/trino/dump.py" restore "$VARVE_DB" <warehouse.json ;;
    esac
}

# without_new_columns RECORDED NOW: prints NOW less the last columns that its tables have gained.
without_new_columns() {
    awk 'NR == FNR { recorded[FNR] = $0; next }
         previous ~ /^\$ / {
             gained = index($0, recorded[FNR] ",") == 1 ? split(substr($0, length(recorded[FNR]) + 2), _, ",") : 0
         }
         { previous = $0; for (i = 0; i < gained && $0 !~ /^\$ /; i++) sub(/,[^,]*$/, ""); print }' "$1" "$2"
}

open_slips() {
    only_on duckdb postgres "Trino's archive has a shorter story"
    open_archive "$BATS_TEST_DIRNAME/released/format-1-slips-$ENGINE.tar.zst"
}

@test "each released warehouse answers as it did" {
    local archive
    for archive in "$BATS_TEST_DIRNAME"/released/*-"$ENGINE".tar.zst; do
        open_archive "$archive"
        ./ask >now
        without_new_columns answers now | diff answers -
        ./carry-on >now
        diff later-answers now
    done
}

@test "a warehouse of format 1 whose tables were rebuilt goes on alike, but for its load numbers" {
    only_on duckdb postgres "Trino's archive has a shorter story"
    open_archive "$BATS_TEST_DIRNAME/released/format-1-$ENGINE.tar.zst"
    local table without_load='s/,[0-9]+(,[^,]+,[0-9]+)$/\1/'
    for table in shop event stock adopted loan; do
        varve rebuild "$table" --yes
    done
    ./carry-on >now
    diff <(sed -E "$without_load" later-answers) <(sed -E "$without_load" now)
}

@test "a series of format 1 loads nothing again, whatever its flags and zone" {
    open_slips
    local flags table
    for table in day labelled; do
        for flags in "--time-zone Europe/Oslo" "--bad-rows reject --mode delta --source other"; do
            # shellcheck disable=SC2086
            try_unwritten varve load "$table" day_*.csv --at name $flags
            expect_status 0
            expect_stderr "4 of the 4 deliveries"
        done
    done
    try_unwritten varve load part part_*.csv --at name --time-zone Asia/Tokyo
    expect_stderr "2 of the 2 deliveries"
    try_unwritten varve load stamped stamped_*.csv --at mtime --duplicates last
    expect_stderr "2 of the 2 deliveries"
}

@test "the first write upgrades a warehouse, and a series goes on after it" {
    open_slips
    write_lines day_2024-01-05.csv id,v 1,E
    try_unwritten varve load day day_*.csv --at name --dry-run
    expect_query "SELECT version FROM varve_meta.format" 1
    varve load day day_*.csv --at name
    expect_query "SELECT version FROM varve_meta.format" 2
    expect_query "SELECT v FROM his.day ORDER BY _valid_from" A C D E
    expect_equal "$(varve log day --format csv | cut -d, -f20 | tail -n 2 | xargs -d '\n')" " 1"
}

@test "a new part joins the standing parts of format 1, and not the undone ones" {
    open_slips
    write_lines part_2024-01-01_003.csv id,v 3,C1
    write_lines part_2024-01-02_003.csv id,v 3,C2
    varve load part part_2024-01-01_*.csv --at name
    expect_query "SELECT v FROM his.part_current ORDER BY id" A1 B1 C1
    try varve load part part_*.csv --at name
    expect_stderr "part_2024-01-02_001.csv is left out"
    expect_query "SELECT v FROM his.part_current" C2
}

@test "a mended part of format 1 is told from a known one by the parts beside it" {
    open_slips
    try_unwritten varve load part part_2024-01-01_002.csv --at name
    expect_stderr "loaded before"
    write_lines part_2024-01-01_002.csv id,v 2,MENDED
    varve load part part_2024-01-01_002.csv --at name
    expect_query "SELECT v FROM his.part_current ORDER BY id" A1 MENDED
}

@test "what loads of format 1 inferred is kept if they stand, and dropped if they were undone" {
    open_slips
    write_lines typed.csv id,name,zip 1,A,00123
    varve load typed typed.csv --at 2024-01-03
    try varve show typed --format csv
    expect_rows id,name,zip 1,A,00123
    try varve show typed --known-at 20 --format jsonl
    expect_rows '{"id":"1","name":"x","zip":7,"junk":true}'
    write_lines spelled.csv id,due 1,03/04/2024
    varve load spelled spelled.csv --at 2024-01-03
    expect_query "SELECT due FROM his.spelled_current" 2024-04-03
    write_lines event.csv id,v,ts 1,b,2024-01-03
    varve load event event.csv
    expect_query "SELECT v, _valid_from FROM his.event WHERE _is_current" "b,2024-01-03 00:00:00"
    varve verify
}

@test "an upgrade that fails or is killed leaves format 1, and can be repeated" {
    open_slips
    write_lines day_2024-01-05.csv id,v 1,E
    local fault
    for fault in 5 8:kill 11 14:kill 20 26:kill 32 40:kill; do
        VARVE_FAULT=$fault try varve load day day_2024-01-05.csv --at name
        [[ $status -ne 0 ]]
        expect_query "SELECT version FROM varve_meta.format" 1
    done
    ./ask | diff answers -
    varve load day day_2024-01-05.csv --at name
    expect_query "SELECT version FROM varve_meta.format" 2
    varve verify
}

@test "a log in the layout of format 1 is read and upgraded on every engine" {
    local column statements=("UPDATE varve_meta.format SET version = 1")
    write_lines t_2024-01-01.csv id,v 1,A
    varve load t t_2024-01-01.csv --key id --at name
    for column in versions roles inferences parts named_at; do
        statements+=("ALTER TABLE varve_meta.loads DROP COLUMN $column")
    done
    engine_sql "${statements[@]}"
    expect_equal "$(varve log --format csv | cut -d, -f1,20 | xargs)" "load,versions 1,"
    write_lines t_2024-01-02.csv id,v 1,B
    varve load t t_*.csv --at name --bad-rows reject
    expect_query "SELECT load_id, versions, version FROM varve_meta.loads, varve_meta.format ORDER BY 1" 1,,2 2,1,2
}

@test "a table is derived from a warehouse of format 1" {
    only_on duckdb postgres "Trino's archive has a shorter story"
    open_archive "$BATS_TEST_DIRNAME/released/format-1-$ENGINE.tar.zst"
    write_lines derived.yml "tables: {d: {key: [id], derived: 'SELECT id, v FROM adopted'}}"
    try_unwritten varve status d --model derived.yml
    expect_stdout behind "awaits its first sync"
    varve sync --model derived.yml
    expect_query "SELECT v, _valid_from FROM his.d ORDER BY _version" "a,2024-01-01 00:00:00" "b,2024-01-02 00:00:00"
}
