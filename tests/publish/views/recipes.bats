#!/usr/bin/env bats
# Runs the queries of docs/recipes.md as the page has them.

load ../../helpers

# Customer 1 moves on 1 March. Customer 2 is gone for that month, then returns on a newer plan.
setup_file() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    write_lines varve.yml "tables: {sale: {key: id, columns: {sold_at: {type: timestamp}}}}"
    write_lines customer.csv day,id,city,plan_id 2024-01-01,1,Oslo,a 2024-01-01,2,Bodø,a \
        2024-03-01,1,Bergen,a 2024-04-01,1,Bergen,a 2024-04-01,2,Bodø,b
    write_lines plan.csv day,id,price 2024-01-01,a,10 2024-02-01,a,12 \
        2024-03-01,a,15 2024-05-01,a,15 2024-05-01,b,30
    write_lines sale.csv id,customer_id,sold_at 1,1,2023-12-31 "2,1,2024-02-29 23:59:59" \
        3,1,2024-03-01 4,2,2024-03-15 5,2,2024-06-01
    varve load customer customer.csv --key id --batch-column day
    varve load plan plan.csv --key id --batch-column day
    varve load sale sale.csv --at 2024-07-01
    export RECIPE_DB=${VARVE_DB:-$PWD/warehouse.duckdb}
}

setup() {
    cd "$BATS_FILE_TMPDIR/scratch" || return
}

# run_recipe HEADING
run_recipe() {
    local sql
    sql=$(awk -v heading="## $1" '
        /^## / { wanted = $0 == heading }
        /^```/ { inside = $0 == "```sql"; next }
        wanted && inside' "$PROJECT_ROOT/docs/recipes.md")
    try varve query "$sql" --db "$RECIPE_DB" --format csv
    expect_status 0
}

@test "a fact meets one version at a boundary, and none before the first or in a gap" {
    run_recipe "Join facts to the version valid at their time"
    expect_rows sale,city 1, 2,Oslo 3,Bergen 4, 5,Bodø
}

@test "two histories join into the periods that they share" {
    run_recipe "Join two histories"
    expect_rows customer,city,price,valid_from,valid_to \
        "1,Oslo,10,2024-01-01 00:00:00,2024-02-01 00:00:00" \
        "1,Oslo,12,2024-02-01 00:00:00,2024-03-01 00:00:00" \
        "1,Bergen,15,2024-03-01 00:00:00," \
        "2,Bodø,10,2024-01-01 00:00:00,2024-02-01 00:00:00" \
        "2,Bodø,12,2024-02-01 00:00:00,2024-03-01 00:00:00" \
        "2,Bodø,30,2024-05-01 00:00:00,"
}

@test "two histories join at one time" {
    only_on duckdb postgres "Trino has no table functions"
    run_recipe "Join two histories at one time"
    expect_rows customer,city,price 1,Oslo,12 2,Bodø,12
}

@test "the page has no query but these three" {
    expect_equal "$(grep -c '^```sql' "$PROJECT_ROOT/docs/recipes.md")" 3
}
