#!/usr/bin/env bats
# One compressed file, and what is refused by its first bytes.

load ../../helpers
load files

PACKERS=(gzip zstd bzip2 xz)

setup() {
    common_setup
    write_lines a.csv id,v 1,a 2,b
}

@test "each compression is known by its bytes, in a file and on standard input" {
    for packer in "${PACKERS[@]}"; do
        $packer <a.csv >packed
        first_load packed
        expect_current "id, v, _source, _line" 1,a,packed,2 2,b,packed,3
        first_load - < <($packer <a.csv)
        expect_current "id, v, _source" 1,a,stdin 2,b,stdin
    done
}

@test "all streams of a file are read, even empty ones and those that split a row" {
    for packer in "${PACKERS[@]}"; do
        for text in '' 'id,v\n1,' 'a\n' '' '2,b\n'; do
            printf '%b' "$text" | $packer
        done >"a.$packer"
        first_load "a.$packer"
        expect_current "id, v, _line" 1,a,2 2,b,3
    done
}

@test "a gzip header may have every optional part, and be longer than one read" {
    python3 - <<'EOF' >a.gz
import struct, sys, zlib
for text in b"id,v\n1,a\n", b"2,b\n":
    header = b"\x1f\x8b\x08\x1c" + bytes(6) + b"\xff\xff" + bytes(65535) + b"n" * 200000 + b"\0" + b"c" * 200000 + b"\0"
    sys.stdout.buffer.write(header + zlib.compress(text, wbits=-15) + struct.pack("<II", zlib.crc32(text), len(text)))
small = b"\x1f\x8b\x08\x02" + bytes(6)
sys.stdout.buffer.write(small + struct.pack("<H", zlib.crc32(small) & 0xFFFF) + zlib.compress(b"", wbits=-15) + bytes(8))
EOF
    gzip --test a.gz
    first_load a.gz
    expect_current "id, v" 1,a 2,b
}

@test "bzip2 and xz may hold any format" {
    write_lines a.jsonl '{"id": 1, "v": "a"}' '{"id": 2, "v": "b"}'
    make_parquet a.parquet a.csv
    make_workbook a.xlsx "[['id', 'v'], [1, 'a'], [2, 'b']]"
    iconv -t UTF-16 a.csv >a.txt
    bzip2 a.jsonl a.xlsx
    xz a.parquet a.txt
    for file in a.jsonl.bz2 a.xlsx.bz2 a.parquet.xz a.txt.xz; do
        first_load $file
        expect_current "id, v" 1,a 2,b
    done
}

@test "a zstd file with a long window loads" {
    zstd --long=30 <a.csv >a.csv.zst
    first_load a.csv.zst
    expect_current "id, v" 1,a 2,b
}

@test "a file that is cut is refused, in its first stream or a later one" {
    for packer in "${PACKERS[@]}"; do
        $packer <a.csv >"a.$packer"
        first=$(wc -c <"a.$packer")
        seq -f %g,c 3 500 | $packer >>"a.$packer"
        size=$(wc -c <"a.$packer")
        expect_cuts_refused "a.$packer" 11 $((first - 1)) $((first + 1)) $((first + 3)) \
            $((first + 12)) $(((first + size) / 2)) $((size - 5)) $((size - 1))
    done
}

@test "a file that is damaged, or followed by other bytes, is refused" {
    seq -f %g,c 3 500 >>a.csv
    for packer in "${PACKERS[@]}"; do
        for offset in 40 200 -3; do
            $packer <a.csv >"a.$packer"
            flip_byte "a.$packer" $offset
            expect_refusal "a.$packer" "a.$packer cannot be unpacked"
        done
        { $packer <a.csv && echo 501,c; } >"a.$packer"
        expect_refusal "a.$packer" "a.$packer cannot be unpacked"
    done
}

@test "a compressed file with nothing in it is empty, not damaged" {
    for packer in "${PACKERS[@]}"; do
        $packer </dev/null >"a.$packer"
        expect_refusal "a.$packer" "a.$packer is empty"
    done
}

@test "a compression within another is refused" {
    gzip <a.csv | xz >twice
    expect_refusal twice "gzip archive within another"
}

@test "a file that unpacks beyond the limit is refused, and nothing is left of it" {
    head -c 64M /dev/zero | zstd -1 >frame
    for _ in {1..100}; do cat frame; done >zeros.zst
    mkdir spool
    before=$(find . | sort)
    TMPDIR=$PWD/spool expect_refusal zeros.zst "beyond the limit" "512 MiB" "500 times"
    expect_equal "$(find . | sort)" "$before"
}

@test "XML and HTML are refused by name, however they are saved" {
    write_lines a.xml '<?xml version="1.0"?>' '<rows><row id="1"/></rows>'
    write_lines b.xml '<!DOCTYPE rows>' '<rows/>'
    iconv -t UTF-16 a.xml | xz >c.xml.xz
    make_zip d.zip a.xml
    for file in a.xml b.xml c.xml.xz d.zip; do
        expect_refusal $file "is XML"
    done
    write_lines a.csv '' '<!doctype html>' '<p>id,v</p>'
    printf '\xef\xbb\xbf<HTML><body>Sign in</body></HTML>' >b.csv
    for file in a.csv b.csv; do
        expect_refusal $file "$file is an HTML page"
    done
}

@test "a table may start with an angle bracket, and hold markup" {
    write_lines a.csv '<v>,id' '<html>,1'
    first_load a.csv
    expect_current '"<v>", id' '<html>,1'
}
