#!/usr/bin/env bats
# The ways in which one table may be saved, and the files that must not be guessed at.

load ../helpers

PLAIN='id,v\n1,café €\n2,"a;b,c"\n'

# save FILE TEXT: TEXT has printf's escapes.
save() {
    printf '%b' "$2" >"$1"
}

# expect_plain FILE [FLAG...]: as a first load, FILE gives the rows of $PLAIN.
expect_plain() {
    rm -f warehouse.duckdb
    varve load t "$@" --key id
    try varve show t --format csv
    expect_rows id,v '1,café €' '2,"a;b,c"'
}

@test "encodings are detected, with and without a byte order mark" {
    for encoding in UTF-16LE UTF-16BE WINDOWS-1252; do
        printf '%b' "$PLAIN" | iconv -f UTF-8 -t $encoding >a.csv
        expect_plain a.csv
    done
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        printf '%b' "\xef\xbb\xbf$PLAIN" | iconv -f UTF-8 -t $encoding >a.csv
        expect_plain a.csv
    done
}

@test "--encoding reads any other, and an unknown one is a usage error" {
    printf '%b' "$PLAIN" | iconv -f UTF-8 -t ISO-8859-15 >a.csv
    expect_plain a.csv --encoding iso-8859-15
    try_refused varve load u a.csv --key id --encoding utf-8
    expect_stderr "line 2" 0xE9
    try varve load u a.csv --key id --encoding ascii//IGNORE
    expect_status 2
}

@test "mixed encodings and a cut character are refused with their line" {
    save a.csv 'id,v\n1,caf\xe9\n2,b\n3,café\n'
    try_refused varve load t a.csv --key id
    expect_stderr "line 2: byte 0xE9" "line 4" --encoding
    save a.csv 'id,v\n1,caf\xc3'
    try_refused varve load t a.csv --key id
    expect_stderr "line 2"
    printf 'id,v\n1,ab' | iconv -t UTF-16 | head -c -1 >a.csv
    try_refused varve load t a.csv --key id
    expect_stderr "line 2" unfinished
}

@test "characters survive the edges of blocks" {
    { echo id,v && seq -f '%g,é€😀' 40000; } >a.csv
    varve load t a.csv --key id --at 2024-01-01
    iconv -f UTF-8 -t UTF-16 a.csv | gzip >b
    varve load t b --at 2024-01-02
    expect_query "SELECT count(*), min(v), max(v) FROM his.t" 40000,é€😀,é€😀
}

@test "gzip and zstd are unpacked, with all members and on standard input" {
    save a.csv "$PLAIN"
    for tool in gzip zstd; do
        { head -n 2 a.csv | $tool && tail -n 1 a.csv | $tool; } >packed
        expect_plain - <packed
        head -c -3 packed >short
        try_refused varve load u short --key id
        expect_stderr "cut short"
    done
}

@test "a wrong checksum, a second member that is barely begun and trailing bytes are refused" {
    save a.csv "$PLAIN"
    for tool in gzip zstd; do
        $tool <a.csv >packed
        { head -c -8 packed && printf 12345678; } >damaged
        { cat packed && head -c 3 packed; } >begun
        { cat packed && echo and more; } >trailed
        for file in damaged begun trailed; do
            try_refused varve load t $file --key id
            expect_stderr "cannot be unpacked"
        done
    done
}

@test "other archives and binary files are refused by name" {
    save a.7z '7z\xbc\xaf\x27\x1c\x00\x04'
    try_refused varve load t a.7z --key id
    expect_stderr "a 7z archive" "unpack it first"
    save a.csv '\x01\x00\x00\x00\x02'
    try_refused varve load t a.csv --key id
    expect_stderr "binary"
}

@test "separators, sep= lines, blank rows, padding, line ends and Ctrl-Z change no data" {
    for text in 'id;v\r1;café €\r2;"a;b,c"\r' 'id\tv\n1\tcafé €\n2\ta;b,c\n\x1a' \
        'id|v|\n\n1|café €|\n||\n2|a;b,c|""\n  \n' 'sep=:\r\nid:v\r\n1:café €\r\n2:a;b,c'; do
        save a.csv "$text"
        expect_plain a.csv
    done
}

@test "a value under an unnamed column, or beyond the padding, makes a bad row" {
    write_lines a.csv id,v, 1,A, 2,B,x
    try_refused varve load t a.csv --key id
    expect_stderr "line 3"
    write_lines a.csv id,v 1,A 2,B,
    try_refused varve load t a.csv --key id
    expect_stderr "line 3"
}

@test "title rows are skipped with a note, and lines stay the file's own" {
    write_lines a.csv 'Customers, active;;' 'Exported:;today;' ';;' 'id;v;w' '1;1,5;x'
    try varve load t a.csv --key id
    expect_stderr "skipped 2 title rows" "line 4"
    expect_query "SELECT id, v, _line FROM his.t" '1,"1,5",5'
}

@test "neither a header above wider rows nor data above a header is a title" {
    write_lines a.csv id,v a,b,c d,e,f g,h,i
    try_refused varve load t a.csv --key id
    expect_stderr "line 2" "3 cells"
    write_lines a.csv 1,A 2,B id,v
    try_refused varve load t a.csv --key id
}

@test "the first of two joined extracts is not a title, though the second is wider" {
    write_lines a.csv id,v,w a,b,c
    varve load t a.csv --key id --at 2024-01-01
    write_lines b.csv id,v d,e id,v,w a,b,c
    try_refused varve load t b.csv --at 2024-01-02
    expect_stderr "line 1"
}

@test "a single column keeps its commas and semicolons" {
    write_lines a.csv name 'Smith, Ann' 'Jones, Bo; Jr'
    varve load t a.csv --key name
    expect_query "SELECT name FROM his.t ORDER BY 1" '"Jones, Bo; Jr"' '"Smith, Ann"'
}

@test "known names settle what is otherwise refused as ambiguous" {
    write_lines a.csv 'id;price, net' '1;1,5'
    try_refused varve load t a.csv --key code
    expect_stderr "commas or by semicolons" --separator
    varve load t a.csv --key id
    expect_query 'SELECT "price, net" FROM his.t' '"1,5"'
    write_lines a.csv name 'Smith, Ann' 'Jones, Bo'
    try_refused varve load u a.csv --key code
    expect_stderr "--skip-rows 1" "--separator none"
}

@test "--skip-rows, --separator and --quote override detection" {
    write_lines a.csv '"unclosed,x,y' id,x id:v '1:café €' "2:'a;b,c'"
    expect_plain a.csv --skip-rows 2 --separator : --quote "'"
    save a.tsv 'id\tv\n1\t"A\n'
    varve load u a.tsv --key id --separator tab --quote none
    expect_query "SELECT v FROM his.u" '"""A"'
}

@test "too many columns and too long a record are refused" {
    seq -s ';' -f c%g 2001 >a.csv
    try_refused varve load t a.csv --key c1
    expect_stderr "2,000"
    { printf 'id,v\n1,' && head -c 68000000 /dev/zero | tr '\0' x; } >a.csv
    try_refused varve load t a.csv --key id
    expect_stderr "line 2" "64 MiB"
}
