#!/usr/bin/env bats
# varve init on a database: the model, and that the first sync takes it as it is.

load ../../helpers
load ../../servers

setup_file() {
    start_postgresql
    start_mariadb
}

teardown_file() {
    stop_servers
}

setup() {
    common_setup
    fresh_databases
}

@test "a plain database gets a short model, with a variable for its password" {
    mariadb_sql "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)"
    local odbc="Driver=MariaDB Unicode;Socket=$SERVERS/mariadb/socket;Database=shop;UID=reader;PWD="
    try varve init "$odbc{s3cr@t/;}}x}"
    expect_stderr "export SHOP_PASSWORD=" "varve sync"
    refute_password s3cr
    try sed '/^#/d; s/ *#.*//' varve.yml
    expect_rows sources: "  shop:" "    odbc: \"$odbc\${SHOP_PASSWORD}\"" '    tables: ["shop.*"]' "    every: 1 day"
    SHOP_PASSWORD=$SERVER_PASSWORD varve sync
    expect_query "SELECT id FROM his.t" 1
}

@test "init sees to all that would stop the first sync" {
    postgresql_sql "CREATE ROLE narrow LOGIN PASSWORD 's3cr@t'; CREATE SCHEMA crm;
        CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1);
        CREATE TABLE crm.orders (_version int PRIMARY KEY); INSERT INTO crm.orders VALUES (2);
        CREATE TABLE orders_changes (id int PRIMARY KEY); INSERT INTO orders_changes VALUES (3);
        CREATE VIEW twice AS SELECT 4 AS id UNION ALL SELECT 4;
        CREATE TABLE twin (id int); CREATE TABLE \"Twin\" (id int); CREATE TABLE cased (a int, \"A\" int);
        CREATE TABLE bare (); CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS id WITH NO DATA;
        GRANT USAGE ON SCHEMA public, crm TO narrow; GRANT SELECT ON ALL TABLES IN SCHEMA public, crm TO narrow;
        CREATE TABLE \"o*\" (id int)"
    try varve init "postgresql://narrow:s3cr%40t@/postgres?host=$SERVERS/postgresql"
    expect_stderr "left out public.Twin, public.bare, public.cased, public.o*, public.twin, public.unfilled" \
        "found no key for public.twice" "it brings 4 tables"
    try cat varve.yml
    expect_stdout "# key: [COLUMN]"
    refute_stdout s3cr
    POSTGRES_PASSWORD=s3cr@t varve sync
    expect_query "SELECT a.id, b.source_version, c.id, d.id
        FROM his.orders a, his.crm_orders b, his_2.orders_changes c, his.twice d" 1,2,3,4
}

@test "init writes nothing, and shows no password, where there is nothing to bring" {
    local url="postgresql://reader:wr0ng@/postgres?host=$SERVERS/postgresql"
    try varve init "$url"
    expect_status 1
    expect_stderr "cannot connect"
    refute_password wr0ng
    try varve init "$url" t.csv
    expect_status 2
    refute_password wr0ng
    try varve init "${url/postgresql/mysql}"
    expect_status 2
    expect_stderr "Driver="
    refute_password wr0ng
    try varve init "$SOURCE_MARIADB"
    expect_status 1
    expect_stderr "no table"
    expect_no_file varve.yml
}
