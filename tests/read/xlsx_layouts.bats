#!/usr/bin/env bats
# Sheets with other headers than one row, with footers, and with cells that mean NULL.

load ../helpers

# book ROWS [RANGE]: writes a.xlsx from Python's rows, with the cells of RANGE merged.
book() {
    local merges=${2:+<mergeCells><mergeCell ref=\"$2\"/></mergeCells>}
    PYTHONPATH=$BATS_TEST_DIRNAME python3 -B -c "
from workbook import *
write('a.xlsx', [$1], edit=lambda name, xml: xml.replace('</sheetData>', '</sheetData>$merges'))"
}

load_day() {
    varve load t a.xlsx --key id --at "2024-01-0$1" "${@:2}"
}

expect_types() {
    expect_query "SELECT column_type FROM (DESCRIBE SELECT $1 FROM his.t)" "${@:2}"
}

@test "a sheet without a header is refused, and loads as the hint says" {
    book "[1, 'a', date(2024, 2, 29)], [], [2, 'b']"
    try_refused load_day 1
    expect_stderr "line 1: the header looks like data" "--header 0 --names"
    load_day 1 --header 0 --names id,v,born
    expect_query "SELECT id, v, born, _line FROM his.t ORDER BY id" 1,a,2024-02-29,1 2,b,,3
    expect_types "id, born" BIGINT DATE
}

@test "without a header, a sparse first row is data, and an empty first column is NULL" {
    book "[None, 1], [None, 2, 'b', 'c'], [None, 3, 'b', 'c']"
    load_day 1 --header 0 --names note,id,v,w
    expect_query "SELECT note, id, v FROM his.t ORDER BY id" ,1, ,2,b ,3,b
}

@test "without a header, a value beyond the names is a bad row" {
    book "[1, 'a'], [2, 'b', 'more'], [3, 'c']"
    try_refused load_day 1 --header 0 --names id,v
    expect_stderr "line 2"
}

@test "without a header, names start at column A, whichever columns are empty that day" {
    book "[None, 1, 'a', 'x']"
    try_refused load_day 1 --header 0 --names id,v,w
    expect_stderr "4 cells" --names
    load_day 1 --header 0 --names margin,id,v,w
    book "[None, 1, 'a']"
    load_day 2 --header 0 --names margin,id,v,w
    expect_query "SELECT id, v, w FROM his.t ORDER BY _version" 1,a,x 1,a,
}

@test "of two header rows the lower names a column, and the upper tells equal names apart" {
    book "['Report'], [], ['id', 'Sales', None, 'Cost'], [None, 'Q1', 'Q2', 'Q1', 'rent'],
        [1, 10, 20, 30, 40], [2, 11, 21, 31, 41]" A3:A4
    try_refused load_day 1
    expect_stderr --header
    try load_day 1 --header 2
    refute_stderr merged
    expect_query 'SELECT id, "Sales Q1", Q2, "Cost Q1", rent, _line FROM his.t ORDER BY id' \
        1,10,20,30,40,5 2,11,21,31,41,6
}

@test "of three header rows, a name takes only as many as it needs" {
    book "[None, 2023, None, 2024], [None, 'in', 'out', 'in'], ['id', 'kg', 'kg', 'kg'], [1, 2, 3, 4]"
    load_day 1 --header 3
    expect_query 'SELECT id, "2023 in kg", "out kg", "2024 in kg" FROM his.t' 1,2,3,4
}

@test "an empty second header row does not cost the first row of data" {
    book "['No', 'Name'], [], [1, 'a'], [2, 'b']"
    load_day 1 --header 2 --names id,v
    expect_versions 1,a,1, 2,b,1,
}

@test "init writes the layout that it was given" {
    book "['id', 'Sales', 'Cost'], [None, 'Q1', 'Q1'], [1, 5, 7], [2, 'n/a', 7], ['Total', 5, 14]"
    varve init a.xlsx --header 2 --skip-footer 1 --nulls n/a
    varve load a a.xlsx
    expect_query 'SELECT id + 1, "Sales Q1" + 1, "Cost Q1" FROM his.a ORDER BY id' 2,6,7 3,,7
}

@test "names resolve a name that is there twice, and must be as many as the columns" {
    book "['id', 'v', 'v'], [1, 'a', 'b']"
    try_refused load_day 1
    expect_stderr --names
    try_refused load_day 1 --names id,v
    expect_stderr "3 columns" "lists 2"
    load_day 1 --names id,v,w
    expect_query "SELECT id, v, w FROM his.t" 1,a,b
}

@test "names that contradict the header bring a warning" {
    book "['v', 'id'], [1, 2]"
    try load_day 1 --names id,v
    expect_stderr "warning:" "--names"
}

@test "a column that only names know may be empty for a day" {
    book "['id', None, 'w'], [1, 'a', 'x']"
    try_refused load_day 1
    expect_stderr "column B" --names
    load_day 1 --names id,v,w
    book "['id', None, 'w'], [1, None, 'x']"
    load_day 2 --names id,v,w
    expect_versions 1,a,1,2 1,,2,
}

@test "a column that the sheet has lost does not shift the others under names" {
    book "['No', 'Name', 'City'], [1, 'Ada', 'Oslo']"
    load_day 1 --names id,v,w
    book "['No', 'City'], [1, 'Oslo']"
    try_refused load_day 2 --names id,v,w
    expect_stderr "2 columns" "lists 3"
}

@test "a repeated header is skipped with a note, and has no say in the types" {
    book "['id', 'v'], [1, 5], ['id', 'v'], [2, 6]"
    try load_day 1
    expect_stderr "note:" "line 3" "repeats the header"
    expect_query "SELECT id, v, _line FROM his.t ORDER BY id" 1,5,2 2,6,4
    expect_types "id, v" BIGINT BIGINT
}

@test "so is one of two rows, also under other names" {
    book "*[['No', 'Weight'], [None, 'kg'], [1, 5]], *[['No', 'Weight'], [None, 'kg'], [2, 6]]"
    load_day 1 --header 2 --names id,v
    expect_versions 1,5,1, 2,6,1,
}

@test "a row that shares only some cells with the header is data" {
    book "['id', 'v'], ['id', 'x'], ['y', 'v']"
    load_day 1
    expect_versions id,x,1, y,v,1,
}

@test "a total and a footnote bring a warning, whose hint drops them" {
    book "['id', 'v'], [1, 5], [2, 6], [], ['Total', 11], ['Source: the finance department'], [' ']"
    try_unwritten load_day 1 --dry-run
    expect_stderr "warning:" "line 5" "--skip-footer 2"
    try load_day 1 --skip-footer 2
    refute_stderr warning
    expect_versions 1,5,1, 2,6,1,
    expect_types id BIGINT
}

@test "a footer that takes in data brings a warning, and one that takes the header a refusal" {
    book "['id', 'v'], [1, 5], [2, 6]"
    try_refused load_day 1 --skip-footer 3
    expect_stderr "too few lines" --skip-footer
    try load_day 1 --skip-footer 1
    expect_stderr "warning:" "line 3" "looks like data"
}

@test "a trailer must be there, and count the rows" {
    local trailer=(--trailer '^Rows,(\d+)$')
    book "['id', 'v'], [1, 5]"
    try_refused load_day 1 "${trailer[@]}"
    expect_stderr "line 2" "does not match"
    book "['id', 'v'], [1, 5], ['id', 'v'], ['Rows', 2]"
    try_refused load_day 1 "${trailer[@]}"
    expect_stderr "has 1 row, but its trailer counts 2"
    book "[None, 'id', 'v'], [None, 1, 5], [None, 'Total', 5], [None, 'Rows', 1]"
    load_day 1 "${trailer[@]}" --skip-footer 2
    expect_versions 1,5,1,
}

@test "merged cells among the data bring a warning, and in the footer none" {
    book "['id', 'v'], [1, 'x'], [2, 'y'], [3]" B3:B4
    try load_day 1
    expect_stderr "warning:" "line 3" "merged cells"
    expect_versions 1,x,1, 2,y,1, 3,,1,
    book "['id', 'v'], [1, 'x'], [2, 'y'], [3], ['All figures are provisional']" A5:B5
    try load_day 2 --skip-footer 1
    expect_status 0
    refute_stderr warning
}

@test "#N/A is a bad cell until nulls lists it" {
    book "['id', 'v'], [1, cell('#N/A', 'e')], [2, 5]"
    try_refused load_day 1
    expect_stderr "line 2" "--nulls '#N/A'"
    load_day 1 --nulls '#N/A'
    expect_versions 1,,1, 2,5,1,
    expect_types v BIGINT
}

@test "another error stays bad, and no wider type is offered for it" {
    book "['id', 'v'], [1, 5]"
    load_day 1
    book "['id', 'v'], [1, cell('#DIV/0!', 'e')], [2, 5]"
    try_refused load_day 2 --nulls '#N/A'
    expect_stderr "spreadsheet error"
    refute_stderr "type: text"
}

@test "nulls have no say in a column's type, and trim drops the spaces" {
    book "['id', 'v', 'n', 'born'], [1, ' a ', 3, date(2024, 2, 29)], [2, ' - ', -999, '-']"
    load_day 1 --trim --nulls -,-999
    expect_query "SELECT v, n, born FROM his.t ORDER BY id" a,3,2024-02-29 ,,
    expect_types "n, born" BIGINT DATE
}

@test "a number in a cell may count from 1970" {
    write_lines varve.yml "tables:" "  t:" "    key: [id]" \
        "    columns: {v: {type: timestamp, format: epoch_ms}}"
    varve apply
    book "['id', 'v'], [1, 1700000000123], [2, cell('1.7E+12')], [3, datetime(2024, 3, 4, 5, 6)]"
    load_day 1
    expect_query "SELECT v FROM his.t ORDER BY id" \
        "2023-11-14 22:13:20.123" "2023-11-14 22:13:20" "2024-03-04 05:06:00"
}
