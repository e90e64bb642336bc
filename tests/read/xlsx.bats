#!/usr/bin/env bats
# Workbooks, written by workbook.py.

load ../helpers

# book FILE ARGUMENTS: the arguments of workbook.write, as Python.
book() {
    PYTHONPATH=$BATS_TEST_DIRNAME python3 -B -c "
import re
from workbook import *
write('$1', $2)"
}

load_day() {
    varve load t "$1" --key id --at "2024-01-0$2" "${@:3}"
}

# expect_values CELLS LINE...: a text column of these cells has these values.
expect_values() {
    book a.xlsx "[['id', 'v'], [0, 'text'], *([i + 1, v] for i, v in enumerate([$1]))]"
    load_day a.xlsx 1
    expect_query "SELECT v FROM his.t WHERE id > 0 ORDER BY id" "${@:2}"
}

@test "a column keeps the type that all its cells have" {
    book a.xlsx "[['id', 'price', 'round', 'ok', 'day', 'seen', 'mixed', 'nothing'],
        [1, 2, cell(5, format='0.00'), True, date(2024, 2, 29), date(2024, 1, 1), 7],
        [2, 2.5, 6, False, date(1999, 1, 1), datetime(2024, 1, 1, 9, 30), 'n/a']]"
    load_day a.xlsx 1
    expect_query "SELECT typeof(id), typeof(price), typeof(round), typeof(ok), typeof(day),
        typeof(seen), typeof(mixed), typeof(\"nothing\") FROM his.t WHERE id = 1" \
        BIGINT,DOUBLE,DOUBLE,BOOLEAN,DATE,TIMESTAMP,VARCHAR,VARCHAR
    expect_query "SELECT price, ok, day, seen, mixed FROM his.t WHERE id = 2" \
        "2.5,false,1999-01-01,2024-01-01 09:30:00,n/a"
}

@test "the same data as CSV makes no version, in either order" {
    book a.xlsx "[['id', 'v', 'day'], [1, 0.1 + 0.2, date(2024, 3, 4)], [2, 1.234, None]]"
    write_lines a.csv id,v,day 1,0.3,2024-03-04 2,1.234,
    load_day a.csv 1
    load_day a.xlsx 2
    expect_versions 1,0.3,1, 2,1.234,1,
    rm warehouse.duckdb
    load_day - 1 <a.xlsx
    load_day a.csv 2
    expect_versions 1,0.3,1, 2,1.234,1,
}

@test "numbers read as a spreadsheet shows them" {
    expect_values "cell('41800000.009999998'), cell('1E-7'), cell('-1.5E+3'), cell('-0'),
        cell('2.0'), cell('1E+300'), 1234567890123456789, cell(501, format='00000'),
        cell(0.15, format='0%'), cell(3, format='0 \"days\"'), cell(4, format='[Red]0.0 USD')" \
        41800000.01 0.0000001 -1500 0 2 1e+300 1234567890123456789 00501 0.15 3 4
}

@test "dates and times follow their formats, and a hidden time is kept" {
    expect_values "cell(1, format=14), cell(59, format=14), cell(61, format='d mmm yy'),
        cell(45292.5, format=14), cell('45292.99999999999', format='[\$-409]d/m/yy h:mm;@'),
        cell(0.5, format=20), cell(1.5, format='[h]:mm'), cell(1.5 / 86400, format='mm:ss.0')" \
        1900-01-01 1900-02-28 1900-03-01 "2024-01-01 12:00:00" "2024-01-02 00:00:00" \
        12:00:00 36:00:00 00:00:01.5
}

@test "ISO date cells" {
    expect_values "cell('2024-01-02', 'd'), cell('2024-01-02T00:00:00.000Z', 'd', 14),
        cell('2024-01-02T04:13:59.99999979', 'd', 22), cell('04:14:00', 'd', 21)" \
        2024-01-02 2024-01-02 "2024-01-02 04:14:00" 04:14:00
}

@test "both date systems give the same days" {
    book a.xlsx "[['id', 'v'], [1, date(2024, 2, 29)]]"
    book b.xlsx "[['id', 'v'], [1, date(2024, 2, 29)]], from_1904=True"
    load_day a.xlsx 1
    load_day b.xlsx 2
    expect_versions 1,2024-02-29,1,
}

@test "rich text is joined without its phonetic guide, and escapes are decoded" {
    expect_values "'<r><t>a</t></r><r><rPr><b/></rPr><t>b</t></r><rPh><t>no</t></rPh>',
        Cell('<is><r><t>c</t></r><rPh><t>no</t></rPh><r><t>&amp;</t></r></is>', 'inlineStr'),
        '_x00E9__xD83D__xDE00_', '_x005F_x0041_', '_xD83D__x0000__x12',
        Cell('<f>A1</f><v>_x0041_</v>', 'str'), Cell('<f>1+1</f><v>2</v>')" \
        ab "c&" é😀 _x0041_ _xD83D__x0000__x12 A 2
}

@test "prefixes, Strict namespaces, absolute targets and cells without references" {
    book a.xlsx "[['id', 'v'], [1, date(2024, 1, 5)]], edit=lambda name, xml:
        xml.replace(RELATIONS, 'http://purl.oclc.org/ooxml/officeDocument/relationships')
           .replace('Target=\"work', 'Target=\"/xl/work') if name.endswith('.rels') else
        re.sub(r'<(/?)', r'<\1x:', re.sub(r' r=\"\w+\"', '', xml)).replace('xmlns=', 'xmlns:x=')"
    load_day a.xlsx 1
    expect_versions 1,2024-01-05,1,
}

@test "titles, margins, gaps and formatted empty cells are no data" {
    book a.xlsx "[['Customers'], [], [None, 'id', None, 'v', Cell('', format=14)],
        [None, 1, None, 'a'], [Cell('', format=14)] * 9, [' '], [None, 2, None, '', None, ' ']]"
    load_day a.xlsx 1
    expect_versions 1,a,1, 2,,1,
}

@test "errors, unsaved formulas, impossible dates and stray cells make bad rows" {
    book a.xlsx "[['v', 'id'], ['a', 1], [], [cell('#N/A', 'e'), 2], [Cell('<f>B1</f><v/>'), 3],
        [cell(60, format=14), 4], ['a', 5, None, 'stray']]"
    try_refused load_day a.xlsx 1
    expect_stderr "line 4" '"#N/A" is a spreadsheet error' '"=B1" is a formula without' \
        '"60" is formatted as a date' "a,5,stray"
}

@test "a rejected row says nothing about its key" {
    book a.xlsx "[['v', 'id'], ['a', 1], ['b', 2], ['c', 3]]"
    book b.xlsx "[['v', 'id'], ['a', 1], [cell('#REF!', 'e'), 2], ['d', 3]]"
    load_day a.xlsx 1
    load_day b.xlsx 2 --bad-rows reject
    expect_versions 1,a,1, 2,b,1, 3,c,1,2 3,d,2,
}

@test "a column of values needs a name" {
    book a.xlsx "[['id', None, 'v'], [1, 2, 3]]"
    try_refused load_day a.xlsx 1
    expect_stderr "column B has values, but no name"
}

@test "empty and hidden sheets are passed over, and among several none is guessed" {
    local sheets="{'Empty': [], 'Old': [['id', 'v'], [1, 'old']], 'New': [['id', 'v'], [1, 'new']]}"
    book a.xlsx "$sheets"
    book b.xlsx "$sheets, hidden=['Old']"
    try_refused load_day a.xlsx 1
    expect_stderr "several sheets" '2 "Old", 3 "New"'
    try_refused load_day a.xlsx 1 --sheet 4
    expect_stderr 'no sheet "4"'
    try_refused load_day a.xlsx 1 --sheet Empty
    load_day a.xlsx 1 --sheet 2
    load_day b.xlsx 2
    load_day b.xlsx 3 --sheet old
    expect_versions 1,old,1,2 1,new,2,3 1,old,3,
}

@test "related formats are refused by name" {
    printf '\320\317\021\340\241\261\032\341\0\0' >a.xls
    try_refused load_day a.xls 1
    expect_stderr "old .xls" encrypted
    touch mimetype content.xml
    python3 -m zipfile -c a.ods mimetype content.xml
    try_refused load_day a.ods 1
    expect_stderr OpenDocument
    python3 -m zipfile -c a.zip content.xml
    python3 -m zipfile -c b.zip a.zip
    try_refused load_day b.zip 1
    expect_stderr "zip archive within another"
    book a.xlsb "[], edit=lambda name, xml: xml.replace('workbook.xml', 'workbook.bin')"
    try_refused load_day a.xlsb 1
    expect_stderr "binary workbook"
}

@test "a damaged workbook is refused" {
    local rows="[['id'], ['a']]"
    book a.xlsx "$rows"
    head -c 900 a.xlsx >cut.xlsx
    try_refused load_day cut.xlsx 1
    expect_stderr "cut short"
    book a.xlsx "$rows, edit=lambda name, xml: xml.replace('</sheetData></worksheet>', '')"
    try_refused load_day a.xlsx 1
    expect_stderr sheet1.xml
    book a.xlsx "[['id'], [cell(9, 's')]]"
    try_refused load_day a.xlsx 1
    expect_stderr "row 2 refers to a shared string"
    book a.xlsx "$rows, edit=lambda name, xml: '<!DOCTYPE a [<!ENTITY b \"c\">]>' + xml"
    try_refused load_day a.xlsx 1
    expect_stderr DTD
}

# declare_size FILE BYTES: makes the archive claim that size for the sheet.
declare_size() {
    python3 -c "
import zipfile
with zipfile.ZipFile('$1', 'a') as archive:
    archive.getinfo('xl/worksheets/sheet1.xml').file_size = $2
    archive.writestr('note', '')"
}

@test "the limits are refused" {
    book a.xlsx "[['id'], [1]]"
    declare_size a.xlsx "5 << 30"
    try_refused load_day a.xlsx 1
    expect_stderr "4 GiB"
    declare_size a.xlsx 10
    try_refused load_day a.xlsx 1
    expect_stderr sheet1.xml
    book a.xlsx "[['id', *(f'c{i}' for i in range(2000))]]"
    try_refused load_day a.xlsx 1
    expect_stderr "2001 columns"
    book a.xlsx "[['id'], ['x' * (1 << 20)] * 65]"
    try_refused load_day a.xlsx 1
    expect_stderr "line 2" "64 MiB"
}
