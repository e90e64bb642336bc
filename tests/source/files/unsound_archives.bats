#!/usr/bin/env bats
# Archives that are damaged, odd or too large: none is loaded in part.

load ../../helpers
load files

setup() {
    common_setup
    write_lines a.csv id,v 1,a
    write_lines b.csv id,v 2,b 3,c
}

@test "a zip file that is cut or damaged is refused" {
    make_zip x.zip a.csv b.csv
    size=$(wc -c <x.zip)
    # The first member ends at 46 and the second at 96, where the directory starts.
    expect_cuts_refused x.zip 4 30 46 60 96 147 $((size - 22)) $((size - 5))
    for offset in 38 46 60 85 96 147; do
        cp x.zip damaged.zip
        flip_byte damaged.zip $offset
        expect_refusal damaged.zip "damaged.zip cannot be unpacked"
    done
}

@test "a tar archive that is cut is refused, even between two members" {
    tar -cf x.tar a.csv b.csv
    expect_cuts_refused x.tar 300 512 516 521 1024 1100 1536 1545 2048 2100
    head -c 1024 x.tar | gzip >half.tgz
    expect_refusal half.tgz "cut short"
    flip_byte x.tar 1030
    expect_refusal x.tar "cannot be unpacked"
}

@test "the compression around a tar archive is checked to its end" {
    tar -b 2000 -cf x.tar a.csv b.csv # so much padding that the members are read long before
    for packer in gzip zstd bzip2 xz; do
        $packer <x.tar >"x.$packer"
        expect_cuts_refused "x.$packer" $(($(wc -c <"x.$packer") - 1))
        { cat "x.$packer" && echo more; } >longer
        expect_refusal longer "cannot be unpacked"
    done
    flip_byte x.gzip -8
    expect_refusal x.gzip "cannot be unpacked"
}

@test "nothing may follow the end of a tar archive" {
    { tar -c a.csv && tar -c b.csv; } >joined.tar
    { tar -cz a.csv && tar -cz b.csv; } >joined.tgz
    { tar -c a.csv && echo 4,d; } >longer.tar
    tar -cf hole.tar a.csv b.csv
    edit_bytes hole.tar "data[1024:1536] = bytes(512)"
    for file in joined.tar joined.tgz longer.tar hole.tar; do
        expect_refusal $file $file
    done
}

@test "two zip files in one are not taken for the last" {
    make_zip a.zip a.csv
    make_zip b.zip b.csv
    cat a.zip b.zip >joined.zip
    expect_refusal joined.zip joined.zip
}

@test "a zip file that gives two members one place is refused" {
    make_zip x.zip a.csv b.csv
    edit_bytes x.zip "last = data.rfind(b'PK\1\2'); data[last + 42 : last + 46] = bytes(4)"
    expect_refusal x.zip "more members than it holds"
}

@test "encryption and an unknown method are unsupported, not damaged" {
    # The flags and the method, each in the member's header and in the directory.
    for edit in "data[6] = data[54] = 1" "data[8] = data[56] = 9"; do
        make_zip x.zip a.csv
        edit_bytes x.zip "$edit"
        expect_refusal x.zip unsupported
        refute_stderr damaged
    done
}

@test "an archive within another is refused" {
    make_zip inner.zip a.csv
    tar -czf inner.tgz a.csv
    for inner in inner.zip inner.tgz; do
        make_zip x.zip $inner
        expect_refusal x.zip x.zip/$inner "within another"
    done
}

@test "a path that leaves the archive is refused, and nothing is written there" {
    mkdir -p work/spool
    for path in ../out.csv d/../../out.csv "$PWD/out.csv" '..\out.csv' C:/out.csv; do
        make_zip x.zip a.csv "$path:b.csv"
        TMPDIR=$PWD/work/spool expect_refusal x.zip "not within the archive"
    done
    tar -cPf x.tar --transform 's,^b,../out,' a.csv b.csv
    TMPDIR=$PWD/work/spool expect_refusal x.tar ../out.csv "not within the archive"
    expect_equal "$(find "$BATS_TEST_TMPDIR" -name out.csv -o -path '*/spool/*')" ""
    make_zip x.zip a..b/a..csv:a.csv
    first_load x.zip
}

@test "links and pipes are refused, unless member passes them over" {
    ln -s b.csv soft.csv
    ln a.csv hard.csv
    mkfifo pipe.csv
    for odd in soft.csv hard.csv pipe.csv; do
        tar -cf x.tar a.csv $odd
        expect_refusal x.tar "\"$odd\" is a link or a device"
    done
    first_load x.tar --member a.csv
    expect_current id 1
}

@test "a member that is there twice is refused" {
    make_zip x.zip a.csv a.csv:b.csv
    tar -cf x.tar a.csv
    tar -rf x.tar ./a.csv
    for file in x.zip x.tar; do
        expect_refusal $file '"a.csv" is there twice'
    done
}

@test "at most 10,000 members are taken" {
    python3 -c "
import zipfile
with zipfile.ZipFile('x.zip', 'w') as archive:
    for i in range(10_001):
        archive.writestr(f'{i}.csv', f'id,v\n{i},a\n')"
    try_unwritten varve load t x.zip --key id
    if (($(ulimit -Hn) > 10100)); then
        expect_status 3
        expect_stderr "limit of 10,000" --member
    else
        expect_stderr "ulimit -n"
    fi
    first_load x.zip --member '1??.csv'
    expect_query "SELECT count(*), min(id), max(id) FROM his.t" 100,100,199
}

@test "a member that declares a size beyond the limit is refused unread" {
    truncate -s 4G holes.csv
    tar -cSf x.tar a.csv holes.csv
    rm holes.csv
    make_zip x.zip a.csv
    edit_bytes x.zip "data[22:26] = data[70:74] = (2**30).to_bytes(4, 'little')"
    for file in x.tar x.zip; do
        expect_refusal $file "$file unpacks beyond the limit"
    done
}
