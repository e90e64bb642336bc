#!/usr/bin/env bats
# Zip and tar archives, whose members are the parts of one delivery.

load ../../helpers
load files

setup() {
    common_setup
    write_lines a.csv id,v 1,a
    write_lines b.csv id,v 2,b 3,c
}

@test "the members of each kind of archive are one delivery, and keep their names and lines" {
    make_zip x.zip b.csv a.csv
    for ending in tar tar.gz tar.bz2 tar.xz tar.zst; do
        tar -caf x.$ending b.csv ./a.csv
    done
    gzip -k x.zip
    for file in x.*; do
        first_load "$file"
        expect_current "id, v, _load, _source, _line" \
            "1,a,1,$file/a.csv,2" "2,b,1,$file/b.csv,2" "3,c,1,$file/b.csv,3"
    done
}

@test "an archive may come on standard input" {
    make_zip x.zip a.csv
    first_load - < <(cat x.zip)
    expect_current "id, _source" 1,stdin/a.csv
    first_load - < <(tar -cJ --format=pax a.csv)
    expect_current "id, _source" 1,stdin/a.csv
}

@test "a zip file may be streamed, in zip64, and packed by any common method" {
    for method in STORED DEFLATED BZIP2 LZMA; do
        python3 -c "
import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, 'w', zipfile.ZIP_$method) as archive:
    archive.comment = b'nightly'
    for name in 'a.csv', 'b.csv':
        with archive.open(name, 'w', force_zip64=True) as member:
            member.write(open(name, 'rb').read())" | cat >x.zip
        first_load x.zip
        expect_current id 1 2 3
    done
}

@test "members may differ in format, compression and encoding" {
    mkdir parts
    make_parquet parts/1.parquet a.csv
    write_lines parts/2.json '[{"id": 2, "v": "json"}]'
    make_workbook parts/3.xlsx "[['id', 'v'], [3, 'xlsx']]"
    printf 'v;id\ngzip;4\n' | gzip >parts/4.csv.gz
    printf 'id\tv\n5\té€\n' | iconv -f UTF-8 -t UTF-16 >parts/5.txt
    printf 'id,v\n6,caf\xe9 noir' >parts/6.csv
    make_zip x.zip parts/*
    tar -czf x.tgz parts
    for file in x.zip x.tgz; do
        first_load $file
        expect_current "id, v" 1,a 2,json 3,xlsx 4,gzip 5,é€ "6,café noir"
    done
}

@test "a workbook is no archive, whatever its name and whatever member says" {
    make_workbook book.zip "[['id', 'v'], [1, 'a']]"
    first_load book.zip --member '*.csv'
    expect_current "id, v, _source" 1,a,book.zip
}

@test "names that are not ASCII are kept, in any locale" {
    mv a.csv Ørsted.csv
    mv b.csv 日本.csv
    make_zip x.zip Ørsted.csv 日本.csv
    tar -cf x.tar Ørsted.csv 日本.csv
    for file in x.zip x.tar; do
        LC_ALL=C first_load $file
        expect_current "id, _source" "1,$file/Ørsted.csv" "2,$file/日本.csv" "3,$file/日本.csv"
        LC_ALL=C first_load $file --member '??.csv'
        expect_current id 2 3
    done
    first_load x.zip --member ørsted.csv
    expect_current id 1
}

@test "names in a DOS code page stay apart" {
    make_zip x.zip X.csv:a.csv Y.csv:b.csv
    edit_bytes x.zip "data = data.replace(b'X.csv', b'\x84.csv').replace(b'Y.csv', b'\x94.csv')"
    first_load x.zip
    expect_current id 1 2 3
}

@test "member matches the base name in any case, or with a slash the path" {
    make_zip x.zip new/A.CSV:a.csv old/b.csv:b.csv 'c[1].txt:b.csv'
    first_load x.zip --member a.csv
    expect_current "id, _source" 1,x.zip/new/A.CSV
    first_load x.zip --member 'old/*'
    expect_current id 2 3
    first_load x.zip --member '*.csv'
    expect_current id 1 2 3
    first_load x.zip --member 'c[1].txt'
    expect_current id 2 3
}

@test "each table takes its member from the model, and the flag overrules it" {
    make_zip x.zip a.csv b.csv
    write_lines varve.yml tables: '  t: {key: [id], read: {member: a.csv}}' \
        '  u: {key: [id], read: {member: b.csv}}'
    varve load t x.zip --at 2024-01-01
    varve load u x.zip --at 2024-01-01
    expect_current id 1
    expect_query "SELECT id FROM his.u ORDER BY id" 2 3
    varve load t x.zip --at 2024-01-02 --member '*'
    expect_versions 1,a,1, 2,b,2, 3,c,2,
}

@test "a pattern that matches no member lists those there are" {
    make_zip x.zip a.csv b.csv
    try_refused varve load t x.zip --key id --member '*.tsv'
    expect_stderr 'no member of x.zip matches the pattern "*.tsv"' '"a.csv", "b.csv"'
}

@test "a read-me is refused with a hint at member" {
    write_lines README.txt "The nightly export"
    printf '%%PDF-1.4\n' >guide.pdf
    for other in README.txt guide.pdf; do
        empty_warehouse
        make_zip x.zip a.csv $other
        expect_refusal x.zip x.zip/$other --member
        first_load x.zip --member '*.csv'
        expect_current id 1
    done
}

@test "hidden files and markers are no members" {
    : >empty
    # shellcheck disable=SC2016  # Office names its lock files so
    make_zip x.zip out/:empty out/a.csv:a.csv out/_SUCCESS:empty out/.a.csv.crc:b.csv \
        __MACOSX/out/._a.csv:b.csv out/_temporary/b.csv:b.csv 'out/~$a.xlsx:b.csv'
    first_load x.zip
    expect_current id 1
    make_zip x.zip _SUCCESS:empty
    expect_refusal x.zip "holds no file"
}

@test "member takes a hidden file by its path, and an underscore alone hides none" {
    make_zip x.zip .a.csv:a.csv _export/b.csv:b.csv
    first_load x.zip
    expect_current id 2 3
    first_load x.zip --member .a.csv
    expect_current id 1
}

@test "a Delta Lake table is refused in an archive too" {
    write_lines log.json '{"remove": {"path": "part-1.csv"}}'
    make_zip x.zip d/part-0.csv:a.csv d/part-1.csv:b.csv d/_delta_log/0.json:log.json
    expect_refusal x.zip "Delta Lake"
}

@test "a bad row and a duplicate key are told by member and line" {
    write_lines c.csv id,v 4,d '' 5,e,extra
    tar -czf x.tgz a.csv c.csv
    expect_refusal x.tgz "x.tgz/c.csv, line 4"
    first_load x.tgz --bad-rows reject
    expect_query "SELECT _source, _line FROM his.t_errors" x.tgz/c.csv,4
    write_lines c.csv id,v 4,d 1,other
    make_zip x.zip c.csv a.csv
    expect_refusal x.zip "x.zip/a.csv line 2" "x.zip/c.csv line 3"
    first_load x.zip --duplicates last
    expect_current "id, v" 1,other 4,d
}

@test "import takes a member" {
    write_lines snapshot.csv id,v,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to \
        1,a,x,2024-01-01,2024-01-01,2024-01-02 1,b,y,2024-01-02,2024-01-02,
    make_zip x.zip snapshot.csv b.csv
    try_refused varve import t x.zip --style dbt --key id
    expect_stderr x.zip/b.csv --member
    varve import t x.zip --style dbt --key id --member 'snap*'
    expect_versions 1,a,1,2 1,b,2,
}

@test "init names the table after the archive, and writes the member that it was given" {
    write_lines README.txt "The nightly export"
    tar -czf t.tar.gz a.csv b.csv README.txt
    try varve init t.tar.gz --member '*.csv'
    expect_stderr "varve load t t.tar.gz"
    varve load t t.tar.gz
    expect_current "id, v" 1,a 2,b 3,c
}

@test "init hints at member where the members are not of one table" {
    write_lines README.txt "The nightly export"
    make_zip t.zip a.csv README.txt
    try varve init t.zip
    expect_stderr --member
}
