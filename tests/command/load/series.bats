#!/usr/bin/env bats
# Files that carry their own times: --at name and --at mtime.

load ../../helpers

setup() {
    common_setup
    write_lines t-2024-01-01.csv id,v 1,A
    write_lines t-2024-01-02.csv id,v 1,B
    write_lines t-2024-01-03.csv id,v 1,C
}

spoil_second_file() {
    write_lines t-2024-01-02.csv id,v 1,B 1,X
}

expect_loads() {
    expect_query "SELECT _load, v FROM his.t ORDER BY _valid_from, id" "$@"
}

@test "a series loads oldest first, and running it again writes nothing" {
    varve load t t-2024-01-03.csv t-2024-01-01.csv t-2024-01-02.csv --key id --at name
    expect_loads 1,A 2,B 3,C
    try_unwritten varve load t t-*.csv --at name
    expect_status 0
    expect_stderr "3 of the 3 deliveries"
}

@test "files with one time are parts of one load" {
    write_lines u-2024-01-01.csv id,v 2,Z
    varve load t ./*-01.csv --key id --at name
    expect_loads 1,A 1,Z
}

@test "a refused file stops the series, and the same command resumes it" {
    spoil_second_file
    try varve load t t-*.csv --key id --at name
    expect_status 3
    expect_stdout t-2024-01-01.csv
    expect_stderr t-2024-01-02.csv resumes --keep-going
    expect_loads 1,A
    write_lines t-2024-01-02.csv id,v 1,B
    varve load t t-*.csv --key id --at name
    expect_loads 1,A 2,B 3,C
}

@test "--keep-going passes over a refused file, which can land late once mended" {
    spoil_second_file
    try varve load t t-*.csv --key id --at name --keep-going
    expect_status 3
    expect_stderr t-2024-01-02.csv "1 of 3 deliveries"
    expect_versions 1,A,1,3 1,C,3,
    write_lines t-2024-01-02.csv id,v 1,B
    varve load t t-*.csv --at name
    expect_loads 1,A 3,B 2,C
}

@test "a corrected file does not come back with the next run" {
    write_lines fix.csv id,v 1,Z
    varve load t t-*.csv --key id --at name
    varve load t fix.csv --at 2024-01-02
    varve load t t-*.csv --at name
    expect_versions 1,A,1,2 1,Z,2,3 1,C,3,
}

@test "--at mtime goes by the files' times, not their names" {
    touch -d 2024-02-09T00:00:00Z t-2024-01-01.csv
    touch -d 2024-02-07T00:00:00Z t-2024-01-02.csv
    varve load t t-2024-01-0[12].csv --key id --at mtime
    expect_versions 1,B,7,9 1,A,9,
}

@test "a name without a date stops the series before its first load" {
    write_lines undated.csv id,v 1,D
    try_unwritten varve load t t-*.csv undated.csv --key id --at name
    expect_status 2
    expect_stderr undated.csv "--at mtime"
}

@test "in a dry run each delivery meets the ones before it, also past a refusal" {
    spoil_second_file
    try_refused varve load t t-*.csv --key id --at name --keep-going --dry-run --format csv
    expect_equal "$(cut -d, -f1,7,13,14 <<<"$output" | tail -n +2 | xargs)" \
        "1,t-2024-01-01.csv,1,0 2,t-2024-01-03.csv,0,1"
    expect_stderr "dry run"
}

@test "no flag, setting or zone makes a series load a known file again" {
    local flags
    printf 'id,v\n1,\xe9\n' >t-2024-01-03.csv
    varve load t t-*.csv --key id --at name
    varve undo t 2
    write_lines varve.yml "tables: {t: {key: id, time_zone: Asia/Tokyo, track: [source]}}"
    varve apply
    gzip t-2024-01-01.csv
    for flags in "--bad-rows reject" "--mode delta --source feed --delivery 7" "--time-zone America/Lima" \
        "--encoding utf-8" "--encoding latin2 --skip-rows 5" "--batch-column v"; do
        # shellcheck disable=SC2086
        try_unwritten varve load t t-*.csv* --at name $flags
        expect_status 0
        expect_stderr "3 of the 3 deliveries had been loaded before, 1 of them since undone"
    done
}

@test "the same bytes are new for another time or entity" {
    write_lines varve.yml "tables: {t: {key: id, entity_column: sender}}"
    cp t-2024-01-01.csv t-2024-01-03.csv
    varve load t t-*.csv --at name --entity north
    varve load t t-2024-01-01.csv --at name --entity south
    expect_loads 1,A 4,A 2,B 3,A
}

@test "a new part is loaded with the standing parts of its time, and not with undone ones" {
    write_lines p-2024-01-01_001.csv id,v 1,A
    varve load t p-*.csv --key id --at name
    write_lines p-2024-01-01_002.csv id,v 2,BAD
    varve load t p-*.csv --at name
    expect_versions 1,A,1, 2,BAD,1,
    varve undo t
    write_lines p-2024-01-01_003.csv id,v 3,C
    try varve load t p-*.csv --at name
    expect_stderr "warning: p-2024-01-01_002.csv is left out"
    expect_versions 1,A,1, 3,C,1,
    try_unwritten varve load t p-*.csv --at name
    expect_status 0
}

@test "a new part that is named alone finds the others beside it, or is refused" {
    mkdir in
    write_lines in/p-2024-01-01_001.csv id,v 1,A
    write_lines in/p-2024-01-01_002.csv id,v 2,B
    write_lines in/p-2024-01-01_003.csv id,v 3,C
    varve load t in/*_001.csv --key id --at name
    try varve load t in/*_002.csv --at name
    expect_stderr "in/p-2024-01-01_001.csv is loaded again"
    expect_versions 1,A,1, 2,B,1,
    rm in/*_001.csv
    try_refused varve load t in/*_003.csv --at name
    expect_stderr "p-2024-01-01_001.csv is gone or changed" "--mode delta"
    varve load t in/*_003.csv --at name --mode delta
    expect_versions 1,A,1, 2,B,1, 3,C,1,
}

@test "a file of another name corrects its time with a warning, unless it shares no key" {
    write_lines t-2024-01-01.csv id,v 1,A 3,C
    write_lines t-2024-01-01-fixed.csv id,v 1,Z
    write_lines south-2024-01-01.csv id,v 2,S
    varve load t t-2024-01-01.csv --key id --at name
    try_refused varve load t south-2024-01-01.csv --at name
    expect_stderr "none of its keys" "--replaces 1"
    try varve load t t-2024-01-01-fixed.csv --at name
    expect_stderr "takes the place of the other files of its time, in load 1"
    try_unwritten varve load t t-2024-01-01*.csv --at name
    expect_status 0
    try_unwritten varve load t t-2024-01-01.csv --at name
    expect_stderr "1 of them since corrected" "--at TIME"
    expect_versions 1,Z,1,
}

@test "a new part does not reverse a correction" {
    write_lines fix.csv id,v 1,Z
    write_lines u-2024-01-01.csv id,v 2,B
    varve load t t-2024-01-01.csv --key id --at name
    varve load t fix.csv --mode delta --at 2024-01-01
    try_refused varve load t ./*-01.csv --at name
    expect_stderr "reverse the correction in load 2"
}

@test "after a lift, a series loads again just the standing files that left the key out" {
    write_lines t-2024-01-04.csv id,v 2,D
    varve load t t-2024-01-01.csv --key id --at name
    varve erase t 1 --yes
    varve load t t-*.csv --at name --max-deletes 100%
    varve undo t 3
    varve erase t 1 --lift
    varve load t t-*.csv --at name
    expect_versions 1,C,3,4 2,D,4,
    try_unwritten varve load t t-*.csv --at name
    expect_status 0
}

@test "two digits after a date are parts if they count up, and else refused" {
    write_lines p_20240101_01.csv id,v 1,A
    write_lines p_20240101_02.csv id,v 2,B
    try varve load t p_*.csv --key id --at name
    expect_stderr "taken for a part, not for an hour"
    expect_versions 1,A,1, 2,B,1,
    write_lines p_20240102_06.csv id,v 1,B
    try_unwritten varve load t p_*.csv --at name
    expect_status 2
    expect_stderr "p_20240102_06.csv may be an hour or a part" 2024-01-31T06
}

@test "an undone delivery that comes back with one part mended is not loaded by half" {
    write_lines p-2024-01-01_001.csv id,v 1,A
    write_lines p-2024-01-01_002.csv id,v 2,WRONG
    varve load t p-*.csv --key id --at name
    varve undo t
    write_lines p-2024-01-01_002.csv id,v 2,B
    try_refused varve load t p-*.csv --at name
    expect_stderr "its other part p-2024-01-01_001.csv has not" "--at TIME"
    varve load t p-*.csv --at 2024-01-01
    try_unwritten varve load t p-*.csv --at name
    expect_status 0
    expect_versions 1,A,1, 2,B,1,
}

@test "a version in a name is no part number" {
    write_lines p_20240101_v1.csv id,v 1,WRONG 2,WRONG
    write_lines p_20240101_v2.csv id,v 1,A
    varve load t p_*_v1.csv --key id --at name
    varve load t p_*_v2.csv --at name
    expect_versions 1,A,1,
}

@test "parts of one partition are loaded together, and files of other partitions need not be" {
    write_lines varve.yml "tables: {t: {key: [site, id], partition: site}}"
    write_lines p_20240101_001.csv site,id,v n,1,A
    write_lines p_20240101_002.csv site,id,v n,2,B
    write_lines p_20240101_003.csv site,id,v n,3,C
    write_lines p_20240101_004.csv site,id,v s,4,D
    varve load t p_*_001.csv --at name
    varve load t p_*_002.csv --at name
    rm p_*_00[12].csv
    try_refused varve load t p_*_003.csv --at name
    expect_stderr "none of its keys"
    varve load t p_*_004.csv --at name
    expect_versions 1,A,1, 2,B,1, 4,D,1,
}
