#!/usr/bin/env bats
# A large table on DuckDB leaves a night's few rows uncompressed, until enough of them have come.

load ../../helpers

setup() {
    common_setup
    only_on duckdb "a server compresses as it sees fit"
    { echo id,v && seq -f "%.0f,the first value" 1970000; } >first.csv
    varve load t first.csv --key id --at 2024-01-01
}

night() {
    { echo id,v && seq -f "%.0f,the value of night $1" 60000; } >delta.csv
    varve load t delta.csv --mode delta --at "2024-01-0$1"
}

# expect_uncompressed TABLE COLUMN ROWS
expect_uncompressed() {
    expect_query "SELECT coalesce(sum(count), 0) FROM pragma_storage_info('$1')
                  WHERE column_name = '$2' AND segment_type = 'VARCHAR' AND compression = 'Uncompressed'" "$3"
}

@test "what waits is compressed together" {
    night 2
    night 3
    night 4
    night 5
    expect_uncompressed varve_store.t__versions v 240000
    night 6
    expect_uncompressed varve_store.t__versions v 0
    expect_query "SELECT count(*) FROM his.t" 2270000
}

@test "nothing waits after a series, whose rows the engine stores together" {
    for day in 2 3 4; do
        { echo id,v && seq -f "%.0f,night $day" 25000; } >"t-2024-01-0$day.csv"
    done
    varve load t t-*.csv --mode delta --at name
    expect_uncompressed varve_store.t__versions v 0
}

@test "nothing waits beside a persisted view, which no later load would compress" {
    write_lines varve.yml "tables: {t: {key: [id], persist: true}}"
    varve apply
    night 2
    expect_uncompressed his.t_current v 0
}

@test "a load that adds no version joins the rows of the log" {
    groups="SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('varve_meta.loads')"
    night 2
    expect_query "$groups" 2
    varve load t delta.csv --mode delta --at 2024-01-03
    expect_query "$groups" 1
}
