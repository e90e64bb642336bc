# What the tests of derived tables share: the inputs c(id, name, plan) and p(id, price).
# shellcheck disable=SC2034

load ../../helpers

JOINED="SELECT c.id, c.name, p.price FROM c LEFT JOIN p ON p.id = c.plan"
COUNTED="n: {key: [k], derived: \"SELECT 1 AS k, count(*) AS members, sum(price) AS total FROM d\"}"

# model QUERY [SETTINGS] [TABLE...]: the derived table d, and any others.
model() {
    write_lines varve.yml "tables:" "  c: {key: [id], columns: {${C_COLUMNS-}}}" \
        "  p: {key: [id], columns: {price: {type: integer}}}" \
        "  d: {key: [${D_KEY:-id}], derived: \"$1\", ${2-}}"
    (($# < 3)) || printf '  %s\n' "${@:3}" >>varve.yml
}

# on DAY TABLE CSV: as load_days.
on() {
    FIRST_DAY=$1 load_days "${@:2}"
}

# Customers from the first of January, plans from the second, and a change on the fifth.
three_days() {
    on 1 c "id,name,plan 1,Dulcinea,a 2,Sancho,b"
    on 2 p "id,price a,10 b,20"
    on 5 c "id,name,plan 1,Dulcinea,b 2,Sancho,b"
}

# expect_history TABLE COLUMNS LINE...: each version, with its first and last day.
expect_history() {
    expect_query "SELECT $2, CAST(extract(day FROM _valid_from) AS integer) AS first_day,
                         CAST(extract(day FROM _valid_to) AS integer) AS last_day
                  FROM his.$1 ORDER BY 1, _version" "${@:3}"
}

# expect_times TABLE DAY...: the days that its latest load worked out.
expect_times() {
    expect_query "SELECT CAST(extract(day FROM stated_at) AS integer) FROM varve_meta.deliveries
                  WHERE load_id = (SELECT max(load_id) FROM varve_meta.deliveries WHERE table_name = '$1')
                  ORDER BY 1" "${@:2}"
}

# expect_state TABLE STATE [DETAIL]
expect_state() {
    try varve status "$1" --format csv
    expect_stdout "$1,$2," "${3-}"
}
