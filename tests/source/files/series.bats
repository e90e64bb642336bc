#!/usr/bin/env bats
# Archives and folders as the deliveries of a series.

load ../../helpers
load files

# series ARGUMENT...
series() {
    try varve load t "$@" --key id --at name
    expect_status 0
}

# expect_known ARGUMENT...: the series has nothing new.
expect_known() {
    try_unwritten varve load t "$@" --at name
    expect_status 0 && expect_stderr "loaded before"
}

two_archives() {
    write_lines a.csv id,v 1,a
    write_lines b.csv id,v 2,b
    make_zip x-2024-01-01.zip a.csv b.csv
    write_lines a.csv id,v 1,new
    tar -czf x-2024-01-02.tar.gz a.csv b.csv
}

@test "each archive is a delivery, and is known again even if it is packed anew" {
    two_archives
    series 'x-*'
    expect_versions 1,a,1,2 1,new,2, 2,b,1,
    expect_known 'x-*'
    rm x-2024-01-02.tar.gz
    make_zip x-2024-01-02.zip b.csv a.csv
    expect_known 'x-*'
}

@test "another member loads no archive again, but a stated time does" {
    two_archives
    series 'x-*' --member a.csv
    expect_known 'x-*' --member '*.csv'
    expect_known 'x-*' --member none.csv
    varve load t x-2024-01-02.tar.gz --at 2024-01-02
    expect_versions 1,a,1,2 1,new,2, 2,b,2,
}

@test "an archive that was undone stays out until a member changes" {
    two_archives
    series 'x-*'
    varve undo t 2
    expect_known 'x-*'
    expect_versions 1,a,1, 2,b,1,
    write_lines a.csv id,v 1,mended
    tar -czf x-2024-01-02.tar.gz a.csv b.csv
    series 'x-*'
    expect_versions 1,a,1,2 1,mended,2, 2,b,1,
}

@test "an archive that has not wholly arrived is passed over, and loaded once it has" {
    two_archives
    mv x-2024-01-01.zip whole
    head -c 100 whole >x-2024-01-01.zip
    try varve load t 'x-*' --key id --at name --keep-going
    expect_status 3
    expect_versions 1,new,2, 2,b,2,
    mv whole x-2024-01-01.zip
    series 'x-*'
    expect_versions 1,a,1,2 1,new,2, 2,b,1,
}

@test "a folder of dated files is a series" {
    put d/t-2024-01-02.csv id,v 1,b
    put d/t-2024-01-01.csv id,v 1,a
    series d
    expect_versions 1,a,1,2 1,b,2,
    expect_known d/*
}

@test "a dated folder is a delivery, which a new part joins and an undo takes back" {
    put d/2024-01-01/part-0.csv id,v 1,a
    put d/2024-01-02/part-0.csv id,v 1,b
    series d/*
    expect_known 'd/*'
    put d/2024-01-02/part-1.csv id,v 2,c
    series d/*
    expect_versions 1,a,1,2 1,b,2, 2,c,2,
    varve undo t 3
    expect_known d/*
    expect_versions 1,a,1,2 1,b,2,
}

@test "a new part is refused if its folder has lost an earlier one" {
    put d/2024-01-01/part-0.csv id,v 1,a
    series d/*
    rm d/2024-01-01/part-0.csv
    put d/2024-01-01/part-1.csv id,v 2,b
    try_refused varve load t d/* --at name
    expect_stderr "part-0.csv is gone or changed"
}

@test "a late name=value folder joins its delivery, even with the name and bytes of another" {
    put d/2024-01-01/r=eu/p.csv id,v 1,a
    varve load t d/* --key id,r --at name
    put d/2024-01-01/r=us/p.csv id,v 1,a
    varve load t d/* --at name
    expect_current "id, r" 1,eu 1,us
    expect_known d/*
}

@test "the name=value folder that dates a delivery starts no versions" {
    put d/day=2024-01-01/p.csv id,v 1,a 2,b
    put d/day=2024-01-02/p.csv id,v 1,x 2,b
    series d
    expect_versions 1,a,1,2 1,x,2, 2,b,1,
    expect_known d
}

@test "the time at which a part was written does not overrule that of its folder" {
    put d/day=2024-01-01/20240102_031500_00012_abcde id,v 1,a
    put d/day=2024-01-01/20240102_031700_00013_abcde id,v 2,b
    series d
    expect_versions 1,a,1, 2,b,1,
}

@test "the parts of one export are not dated by their mtimes" {
    put d/r=eu/p.csv id,v 1,a
    put e/part-00000.csv id,v 1,a
    for folder in d e; do
        try_unwritten varve load t $folder --key id --at mtime
        expect_status 2
        expect_stderr "would make each part a delivery" hint:
    done
}

@test "a date that does not date the delivery is a column like any other" {
    write_lines a.csv id,v 1,a
    write_lines b.csv id,v 2,b
    make_zip x-2024-01-01.zip since=2024-01-01/p.csv:a.csv since=2020-05-06/p.csv:b.csv
    series x-2024-01-01.zip
    expect_current "id, since" 1,2024-01-01 2,2020-05-06
}

@test "a dated export is not split by the dates of its name=value folders" {
    put 2024-01-01/since=2020-05-06/part-0.csv id,v 1,a
    put 2024-01-01/since=2021-05-07/part-0.csv id,v 2,b
    series 2024-01-01
    expect_current "id, since, CAST(_valid_from AS DATE)" 1,2020-05-06,2024-01-01 2,2021-05-07,2024-01-01
}

@test "extracts with times of their own are not merged under that of their folder" {
    put d/day=2024-01-01/t-2024-01-01T060000.csv id,v 1,a
    put d/day=2024-01-01/t-2024-01-01T180000.csv id,v 1,b
    series d
    expect_query "SELECT v, extract(hour FROM _valid_from) FROM his.t ORDER BY _version" a,6 b,18
    for stem in data_202401 part_2024-01-; do
        empty_warehouse
        put "$stem/2024-06-09/${stem}01.csv" id,v 1,a
        put "$stem/2024-06-09/${stem}02.csv" id,v 1,b
        series "$stem/2024-06-09"
        expect_versions 1,a,1,2 1,b,2,
    done
}
