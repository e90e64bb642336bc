#!/usr/bin/env bats
# The styles' options in what `varve sql` prints.

load ../../helpers
load ../../command/sql/compare

@test "a printed load adds to the satellite, and the views have their options" {
    model "key: [id]" "columns: {id: {}, v: {}}" \
        "styles: {vault: {persist: true}, dbt: {hard_deletes: new_record}, yres: {restart_row_ids: true}," \
        "  dimension: {}}"
    printed_load "2024-01-01 00:00:00" "('1', 'a'), ('2', 'b')"
    printed_load "2024-01-02 00:00:00" "('1', 'c')"
    expect_query 'SELECT id, v, "FlexRowIsDeleted" FROM his.t_vault ORDER BY 1, 2, 3' 1,a,false 1,c,false 2,b,false 2,b,true
    expect_query "SELECT id FROM his.t_dbt WHERE dbt_is_deleted = 'True'" 2
    expect_query 'SELECT max("t_RowID") FROM his.t_yres' 3
    expect_query "SELECT v, is_current FROM his.t_dimension WHERE t_sk IN (-1, 3) ORDER BY t_sk" , c,true
}

@test "printed SQL keeps imported ids, and says what it leaves out" {
    write_lines varve.yml "tables: {t: {key: [id], record_source: full," \
        "  styles: {yres: {surrogate_keys: true}, bragi: {helpers: true}, dbt: {}}}}"
    write_lines snapshot.csv id,v,dbt_scd_id,dbt_valid_from,dbt_valid_to 1,a,first,2024-01-01,
    varve import t snapshot.csv --style dbt
    try varve sql t --dialect trino
    expect_stderr "leaves out the view SurrogateKeys" "leaves out Bragi's helpers" "leaves out record_source"
    refute_stdout LoadManagement
    varve sql t --part setup --output setup.sql
    client setup.sql
    expect_query "SELECT dbt_scd_id FROM his.t_dbt" first
    empty_warehouse
    client setup.sql
    expect_query "SELECT count(*) FROM his.t_dbt" 0
    [[ $ENGINE == trino ]] || expect_query "SELECT count(*) FROM his.\"getChanges_t\"('2024-01-01', '2024-01-02')" 0
}
