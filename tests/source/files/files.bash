# Making files, and loading them into the table t: `load files`, after the helpers.

# put FILE LINE...: as write_lines, and makes its folders.
put() {
    mkdir -p "$(dirname "$1")"
    write_lines "$@"
}

# make_zip ZIP MEMBER...: each is a file, or NAME:FILE for one under another name.
make_zip() {
    python3 -W ignore - "$@" <<'PYTHON'
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for member in sys.argv[2:]:
        name, _, file = member.rpartition(":")
        with open(file, "rb") as content:
            archive.writestr(name or file, content.read())
PYTHON
}

# make_workbook FILE ROWS: the rows, as Python.
make_workbook() {
    PYTHONPATH=$PROJECT_ROOT/tests/read python3 -B -c "import workbook; workbook.write('$1', $2)"
}

# make_parquet FILE CSV: the first column of the CSV is id.
make_parquet() {
    local db=$BATS_TEST_TMPDIR/maker.duckdb
    varve load rows "$2" --key id --db "$db"
    varve show rows --db "$db" --output "$1"
    rm "$db"*
}

# edit_bytes FILE STATEMENT: Python that changes the bytearray `data`.
edit_bytes() {
    python3 -c "
import pathlib, sys
file = pathlib.Path(sys.argv[1])
data = bytearray(file.read_bytes())
$2
file.write_bytes(data)" "$1"
}

# flip_byte FILE OFFSET: a negative one counts from the end.
flip_byte() {
    edit_bytes "$1" "data[$2] ^= 0xFF"
}

# first_load ARGUMENT...: into an empty warehouse.
first_load() {
    empty_warehouse
    try varve load t "$@" --key id
    expect_status 0
}

# expect_current COLUMNS LINE...
expect_current() {
    expect_query "SELECT $1 FROM his.t WHERE _is_current ORDER BY ALL" "${@:2}"
}

# expect_refusal FILE TEXT...: the message of the refusal has each TEXT.
expect_refusal() {
    try_refused varve load t "$1" --key id && expect_stderr "${@:2}"
}

# expect_cuts_refused FILE LENGTH...
expect_cuts_refused() {
    local length
    for length in "${@:2}"; do
        head -c "$length" "$1" >"cut-$length-$1"
        expect_refusal "cut-$length-$1" || return
    done
}
