#!/usr/bin/env bats
# Folders, the columns that name=value folders give, and patterns.

load ../../helpers
load files

@test "a folder is its files, without hidden ones and markers" {
    put d/a.csv id,v 1,a
    printf 'id,v\n2,b\n' | gzip >d/_b.csv.gz
    # shellcheck disable=SC2016  # Office names its lock files so
    for other in .hidden.csv '~$a.xlsx' _temporary/c.csv .git/c.csv a.csv~ Thumbs.db w.duckdb.t.cache; do
        put "d/$other" id,v 9,no
    done
    : >d/_SUCCESS
    for folder in d d/ ./d// "$PWD/d"; do
        first_load "$folder"
        refute_stderr warning
        expect_current "id, _load, _source" 1,1,a.csv 2,1,_b.csv.gz
    done
}

@test "a file whose name only starts like a marker is a part" {
    put d/_started_jobs.csv id,v 1,a
    put d/_SUCCESSION.csv id,v 2,b
    put d/_committed_1234 '{"added": []}'
    first_load d
    expect_current id 1 2
}

@test "the warehouse and the model are no parts of the working folder" {
    put a.csv id,v 1,a
    write_lines varve.yml tables: '  t: {key: [id]}'
    varve load t . --at 2024-01-01
    varve load t . --at 2024-01-02
    expect_versions 1,a,1,
}

@test "other subfolders and links to folders are left out with a warning" {
    put d/a.csv id,v 1,a
    put d/old/b.csv id,v 2,b
    ln -s .. d/r=loop
    first_load d
    expect_stderr "warning: the folder d/old is left out" "d/r=loop is left out"
    expect_current id 1
    first_load d d/old
    expect_current id 1 2
}

@test "a folder without files removes nothing" {
    put d/a.csv id,v 1,a
    first_load d
    mkdir -p e/r=eu
    : >e/_SUCCESS
    try_unwritten varve load t e --max-deletes 100%
    expect_status 1
    expect_stderr "the folder e has no files" hint:
}

@test "a part that cannot be read stops the whole folder" {
    put d/a.csv id,v 1,a
    ln -s nowhere d/b.csv
    try_unwritten varve load t d --key id
    expect_status 1
    expect_stderr d/b.csv
    rm d/b.csv
    : >d/b.csv
    expect_refusal d "d/b.csv is empty"
}

@test "a Delta Lake or Hudi table is refused" {
    put d/part-0.csv id,v 1,a
    put d/_delta_log/0.json '{"remove": {"path": "part-0.csv"}}'
    expect_refusal d "d is a Delta Lake table"
    expect_refusal 'd/*' "d is a Delta Lake table"
    mv d/_delta_log d/.hoodie
    expect_refusal d "d is a Hudi table"
    expect_refusal 'd/*' "d is a Hudi table"
}

@test "name=value folders give columns of text, unescaped, in an archive too" {
    put d/r=eu/n=007/p.csv id 1
    put 'd/r=a%2Fb%3D c+%C3%A9/n=x=y/p.csv' id 2
    put d/r=__HIVE_DEFAULT_PARTITION__/n=/p.csv id 3
    put "d/R=100%/n=it's/p.csv" id 4
    tar -czf d.tgz d
    for input in d d.tgz; do
        first_load $input
        expect_current "id, coalesce(r, 'null'), coalesce(n, 'null')" \
            1,eu,007 "2,a/b= c+é,x=y" 3,null,null "4,100%,it's"
    done
    expect_query "SELECT _source FROM his.t WHERE id = '1'" d.tgz/d/r=eu/n=007/p.csv
}

@test "only the folders below the argument give columns" {
    put d/r=eu/n=1/p.csv id 1
    first_load d/r=eu
    try varve show t --format csv
    expect_rows id,n 1,1
    expect_current _source n=1/p.csv
    put e/r=eu/p.csv id 1
    put e/r=us/p.csv id 2
    first_load e/*
    expect_stderr "give no column" "name the folder above them"
}

@test "every format takes the columns, and a file's own column has the say" {
    mkdir -p d/r={parquet,xlsx,zip}
    write_lines a.csv id,v 1,a
    make_parquet d/r=parquet/p.parquet a.csv
    make_workbook d/r=xlsx/p.xlsx "[['id', 'v'], [2, 'b']]"
    put d/r=json/p.json '[{"id": 3, "v": "c"}]'
    put d/r=empty/p.json '[]'
    put d/r=csv/p.csv id,r,v 4,own,d
    write_lines a.csv id,v 5,e
    make_zip d/r=zip/p.zip a.csv
    first_load d
    expect_current "id, v, r" 1,a,parquet 2,b,xlsx 3,c,json 4,d,own 5,e,zip
}

@test "the columns are no part of a file's layout" {
    put d/r=eu/p.txt '1 a' '2 b'
    first_load d --header 0 --names id,v --widths 2,1
    expect_current "id, v, r, _line" 1,a,eu,1 2,b,eu,2
    put d/r=eu/p.txt id,v 1 2,b,extra
    first_load d --short-rows pad --bad-rows reject
    expect_current "id, v, r" 1,,eu
}

@test "a file outside the folders lacks their column" {
    put d/r=eu/p.csv id,v 1,a
    put d/z.csv id,v 2,b
    expect_refusal d d/z.csv '"r" is missing'
}

@test "a declared column has its type, and a value of another makes bad rows" {
    write_lines varve.yml tables: '  t:' '    key: [id]' \
        '    columns: {n: {type: integer}, day: {type: date}}'
    put d/n=12/day=2024-02-28/p.csv id 1
    first_load d
    expect_current "n + 1, day + 1" 13,2024-02-29
    put d/n=x/day=2024-02-28/p.csv id 2
    expect_refusal d "d/n=x/day=2024-02-28/p.csv, line 2" '"x" is not an integer'
}

@test "the column may be in the key and the partition, with equal bytes in two folders" {
    write_lines varve.yml tables: '  t: {key: [id, r], partition: [r]}'
    put d/r=eu/p.csv id,v 1,a 2,b
    put d/r=us/p.csv id,v 1,a 2,b
    varve load t d --at 2024-01-01
    put e/r=eu/p.csv id,v 1,a
    varve load t e --at 2024-01-02
    expect_current "r, id" eu,1 us,1 us,2
}

@test "the column may tell batches apart" {
    put d/day=2024-01-01/p.csv id,v 1,a 2,b
    put d/day=2024-01-02/p.csv id,v 1,x 2,b
    put d/day=2024-01-03/p.csv id,v 1,a 2,b
    first_load d --batch-column day
    expect_versions 1,a,1,2 1,x,2,3 1,a,3, 2,b,1,
}

@test "equal bytes in another folder are another delivery" {
    put d/r=eu/p.csv id,v 1,a
    first_load d --at 2024-01-01
    mv d/r=eu d/r=us
    varve load t d --at 2024-01-01
    expect_current "id, r" 1,us
}

@test "the sieve sees a row that moves to another folder" {
    export VARVE_SIEVE=64
    mkdir -p d/r=eu d/r=us
    { echo id,v && seq -f %g,a 100; } >d/r=eu/p.csv
    { echo id,v && seq -f %g,a 101 200; } >d/r=us/p.csv
    first_load d --at 2024-01-01
    sed -i /^5,/d d/r=eu/p.csv
    echo 5,a >>d/r=us/p.csv
    VARVE_TRACE=1 try varve load t d --at 2024-01-02
    expect_status 0
    expect_stderr sieve/unticked
    expect_query "SELECT id, r, _source, _line FROM his.t WHERE _load = 2" 5,us,r=us/p.csv,102
    mv d/r=us d/r=uk
    varve load t d --at 2024-01-03
    expect_query "SELECT r, count(*) FROM his.t WHERE _is_current GROUP BY r ORDER BY r" \
        eu,99 uk,101
    varve verify
}

@test "a quoted pattern stands for the files and folders that match" {
    put d/a1.csv id,v 1,a
    put d/a2/p.csv id,v 2,b
    put d/b1.csv id,v 3,c
    first_load 'd/a*'
    expect_current id 1 2
    first_load 'd/[ab]?.csv'
    expect_current id 1 3
    : >d/_SUCCESS
    first_load 'd/*'
    expect_current id 1 2 3
}

@test "a pattern that matches nothing stops the load, even beside one that does" {
    put a.csv id,v 1,a
    try_unwritten varve load t '*.csv' 'd/*.csv' --key id
    expect_status 1
    expect_stderr "no file matches the pattern d/*.csv" hint:
}

@test "an existing path is never a pattern" {
    put a1.csv id,v 9,no
    put d1/p.csv id,v 9,no
    for path in 'a[1].csv' 'a*.csv' 'a?.csv' 'd[1]/p.csv'; do
        put "$path" id,v 1,a
        first_load "$path"
        expect_current id 1
    done
    first_load 'd[1]'
    expect_current id 1
}

@test "import reads a folder with its columns" {
    header=id,dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to
    put d/v=a/p.csv $header 1,x,2024-01-01,2024-01-01,2024-01-02
    put d/v=b/p.csv $header 1,y,2024-01-02,2024-01-02,
    varve import t d --style dbt --key id
    expect_versions 1,a,1,2 1,b,2,
}

@test "init makes one table of a folder of parts" {
    put t/r=eu/p.csv id,v 1,a
    put t/r=us/p.csv id,v 2,a
    put u/part-00000.csv id,v 1,a
    put u/part-00001.csv id,v 2,a
    try varve init t u
    expect_stderr "varve load t t" "varve load u u"
    varve load t t
    expect_current "id + 1, r" 2,eu 3,us
}

@test "init makes a table of each kind of file in another folder" {
    put d/t-2024-01-01.csv id,v 1,a
    put d/t-2024-01-02.csv id,v 1,b
    put d/u.csv code,name x,y
    try varve init d
    expect_stderr "varve load u d/u.csv" "varve sync"
    grep -qF 'files: "d/t-*.csv"' varve.yml
}

@test "init does not take the folders of several days for one delivery" {
    put t/2024-01-01/part-0.csv id,v 1,a
    put t/2024-01-02/part-0.csv id,v 1,a
    try varve init 't/*'
    expect_status 0
    refute_stderr "found no key"
    expect_stderr "--at name"
}
