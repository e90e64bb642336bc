# Combinations of options in which the property test has found the history wrong.

load ../../helpers

# deliver DAY MODE LINE...: loads these lines at that day of January 2024.
deliver() {
    local day=$1 mode=$2
    shift 2
    write_lines in.csv "$@"
    varve load t in.csv --at "2024-01-0$day" --mode "$mode" >/dev/null
}

# expect_starts ID,DAY...: the key and the first day of every version.
expect_starts() {
    expect_query "SELECT id, CAST(extract(day FROM _valid_from) AS integer) FROM his.t ORDER BY 1, 2" "$@"
    varve verify
}

@test "a reload restarts a key at its own time, not at the row's time" {
    echo 'tables: {t: {key: [id], time_column: ts}}' >varve.yml
    deliver 1 full id,v,ts 1,A,2024-01-01
    deliver 5 reload id,v,ts 1,A,2024-01-03
    expect_starts 1,1 1,5
}

@test "a reload restarts no key outside its partitions" {
    echo 'tables: {t: {key: [id, kind], partition: [id]}}' >varve.yml
    deliver 1 full id,kind,v 1,x,A 2,x,A
    deliver 2 reload id,kind,v 1,x,A
    deliver 2 full id,kind,v 2,x,B
    deliver 2 full id,kind,v 2,x,A
    expect_starts 1,1 1,2 2,1
}

@test "undoing a reload joins the versions that a correction had kept apart" {
    echo 'tables: {t: {key: [id]}}' >varve.yml
    deliver 1 full id,v 1,A
    deliver 2 reload id,v 1,B
    deliver 2 full id,v 1,A
    expect_starts 1,1 1,2
    varve undo t 2
    expect_starts 1,1
}

@test "a replacement may bring a new column" {
    echo 'tables: {t: {key: [id]}}' >varve.yml
    deliver 1 full id,v 1,A
    deliver 2 full id,v 1,B
    write_lines mended.csv id,v,w 1,A,new
    varve load t mended.csv --replaces 2
    try varve show t --format csv
    expect_rows id,v,w 1,A,new
    expect_starts 1,1 1,2
}
