#!/usr/bin/env bats
# What a copy carries: it answers as the original does, and goes on loading alike.
# shellcheck disable=SC2034,SC2154  # copy.bash reads COPIES, and bats's `run` sets stderr

load ../../helpers
load copy

@test "a copy reports each table, and writes nothing to the original" {
    write_lines varve.yml 'tables: {t: {key: [id], bad_rows: reject}, waiting: {}}'
    varve apply
    two_days
    deliver t "--at 2024-01-03" id,v 1,b 2,a ,keyless
    try_unwritten varve copy --to copy.duckdb --format csv
    expect_status 0
    expect_rows table,rows,keys,rejected t,3,2,1 waiting,0,0,0
    expect_equal "$stderr" ""
    expect_files copy copy.duckdb
}

@test "every type keeps its values, under any name" {
    local table='odd "name" that is longer than any name that PostgreSQL can take'
    cat >varve.yml <<END
tables:
  '$table':
    key: [n, 'a "b"']
    columns:
      n: {type: integer}
      small: {type: "decimal(4,4)"}
      money: {type: "decimal(18,2)"}
      wide: {type: "decimal(38,9)"}
      whole: {type: "decimal(38,0)"}
      real: {type: double}
      flag: {type: boolean}
      day: {type: date}
      moment: {type: timestamp}
      bytes: {type: binary}
      doc: {type: json}
END
    local nines=99999999999999999999999999999
    deliver "$table" "--at 2024-01-01" 'n,"a ""b""",small,money,wide,whole,real,flag,day,moment,bytes,doc,_x,sélect' \
        "-9223372036854775808,a,-0.9999,10000.00,-$nines.999999999,${nines}999999999,1e-320,true,0001-01-01,0001-01-01 00:00:00,00ff,\"{\"\"a\"\":1.50}\",\\N,😀" \
        "9223372036854775807,b,0.0001,0.00,0.000000001,100000000,1.7976931348623157e308,false,9999-12-31,9999-12-31 23:59:59.999999,5c,[],\"\",\"two"$'\n'"lines\"" \
        "0,c,0,-0.10,10000.0001,0,0.1,,1969-12-31,1999-12-31 23:59:59.5,,,,$(printf 'long%.0s' {1..20000})" \
        "1,d,,,,,,,,,,,,"
    copy_every_way
    expect_alike history "$table"
    expect_alike log
    on_all varve verify
}

@test "doubles that only SQL can bring keep their values too" {
    write_lines varve.yml 'tables: {t: {key: [id], columns: {id: {type: integer}, v: {type: double, on_change: ignore}}}}'
    deliver t "--at 2024-01-01" id,v 1,1 2,2 3,3 4,4
    engine_sql "UPDATE varve_store.t__versions SET v = CAST(
                CASE id WHEN 1 THEN '-0.0' WHEN 2 THEN 'NaN' WHEN 3 THEN 'Infinity' ELSE '-Infinity' END AS DOUBLE PRECISION)"
    copy_every_way
    on_all expect_query "SELECT v FROM his.t ORDER BY id" -0.0 nan inf -inf
}

@test "many rows arrive, though DuckDB compresses both zeros into one" {
    only_on postgres "a file has compressed them already"
    write_lines varve.yml 'tables: {t: {key: [id], columns: {id: {type: integer}, v: {type: double}}}}'
    deliver t "--at 2024-01-01" id,v 1,0
    engine_sql "INSERT INTO varve_store.t__versions (id, v, _key_id, _row_id, _version, _valid_from, _hash, _load, _pinned, _created)
                SELECT n, CAST(CASE n % 9 WHEN 0 THEN '-0' ELSE '0' END AS float8), n, n, 1, _valid_from, _hash, 1, FALSE, 1
                FROM varve_store.t__versions, generate_series(2, 300000) AS n"
    varve copy --to copy.duckdb
    VARVE_DB=copy.duckdb expect_query "SELECT count(*), sum(id) FROM his.t WHERE v = 0" 300000,45000150000
}

@test "former columns and a former key still answer for their time" {
    echo '[{"id": 1, "zip": 7, "junk": true}]' >wrong.json
    varve load t wrong.json --key id --at 2024-01-01
    varve undo t
    deliver t "--at 2024-01-02" id,zip x,00123
    deliver t "--at 2024-01-03" id,zip,later x,00123,new
    copy_every_way
    expect_alike show t --known-at 1
    on_all deliver t "--at 2024-01-04" id,zip,later,junk x,1,new,back y,2,new,back
    expect_alike history t
    on_all varve verify
}

@test "sha512 has its key hashes on either engine, and an erased key stays out" {
    write_lines varve.yml 'tables: {t: {key: [id], hash: sha512}, pair: {key: [id, v], hash: sha512}}'
    two_days
    deliver pair "--at 2024-01-01" id,v 1,a 2,a
    varve erase t 2 --yes
    varve erase pair 2 a --yes
    copy_every_way
    on_all deliver t "--at 2024-01-03" id,v 1,c 2,back 3,new
    on_all expect_query "SELECT id, v FROM his.t_current ORDER BY id" 1,c 3,new
    expect_alike query "SELECT _key_id, _key_hash FROM his.t_keys UNION ALL SELECT _key_id, _key_hash FROM his.pair_keys ORDER BY 2"
    on_all varve verify
}

@test "views, contracts and snapshots come from the applied model, not from varve.yml" {
    cat >varve.yml <<'END'
tables: {t: {key: [id], persist: true, styles: [dbt], checks: {early: v < 'b'}}, later: {key: [id]}}
views:
  counted: {sql: "SELECT count(*) AS n FROM his.t", persist: true}
  doubled: {sql: "SELECT 2 * n AS n FROM exposed.counted"}
  waiting: {sql: "SELECT w FROM his.later"}
contracts: [{version: 1, tables: {t: {columns: [id, loud], derive: {loud: upper(v)}}}}]
END
    varve apply
    two_days
    varve snapshot create --date 2024-01-01
    write_lines varve.yml 'views: {other: {sql: SELECT 1}}' 'tables: {t: {key: [v]}}'
    copy_every_way
    rm varve.yml
    expect_alike query "SELECT kind, name, revision, applied_at, definition FROM varve_meta.models ORDER BY 4, 3"
    expect_alike snapshot list 1
    on_all expect_query "SELECT n FROM exposed.doubled" 6
    on_all deliver t "--at 2024-01-03" id,v 1,c 2,a
    on_all deliver later "--at 2024-01-03" id,w 1,here
    on_all expect_query "SELECT n, w, loud, v, (SELECT count(*) FROM his.t_errors), (SELECT count(*) FROM his.t_dbt)
        FROM exposed.doubled, exposed.waiting, pub_v1.t_snapshots s JOIN his.t_current c ON c.id = s.id
        WHERE c.id = '1'" 8,here,A,c,1,4
}

@test "the history of objects is kept, and another engine adds to it" {
    two_days
    deliver t "--at 2024-01-03" id,v,w 1,b,x 2,a,x
    copy_every_way
    local history="SELECT version, recorded_at, definition FROM varve_meta.objects WHERE name = 't'"
    expect_alike query "$history AND version <= 2 ORDER BY 1"
    second_warehouse
    varve copy --to "$SECOND_DB"
    COPIES=("$SECOND_DB")
    expect_alike objects
    if [[ $ENGINE == postgres ]]; then
        VARVE_DB=copy.duckdb expect_query "SELECT max(version) FROM ($history) AS h" 3
    fi
}

@test "a sync of the copy knows the files and the watermark" {
    mkdir drop
    write_lines drop/t_2024-01-01.csv id,v 1,a
    python3 -c "import sqlite3; sqlite3.connect('shop.db').executescript(
        'CREATE TABLE sale (id INTEGER, n INTEGER); INSERT INTO sale VALUES (1, 1), (2, 5)')"
    cat >varve.yml <<END
tables:
  t: {key: [id], source: {files: drop/t_*.csv, at: name}}
  sale: {key: [id], mode: delta, source: {odbc: "Driver=SQLite3;Database=$PWD/shop.db", query: SELECT * FROM sale, watermark: n}}
END
    varve sync
    copy_every_way
    expect_alike query "SELECT * FROM varve_meta.runs ORDER BY entry_id"
    write_lines drop/t_2024-01-02.csv id,v 1,b
    python3 -c "import sqlite3; sqlite3.connect('shop.db').executescript('INSERT INTO sale VALUES (3, 2), (4, 6)')"
    on_all varve sync
    on_all expect_query "SELECT count(*) FROM varve_meta.loads WHERE table_name = 't'" 2
    on_all expect_query "SELECT id FROM his.sale_current ORDER BY id" 1 2 4
}

@test "objects made by hand go from file to file, and are named otherwise" {
    two_days
    engine_sql "CREATE TABLE his.region (id INTEGER PRIMARY KEY)" "INSERT INTO his.region VALUES (7)" \
        "CREATE TABLE his.a_shop (region INTEGER REFERENCES his.region (id))" "INSERT INTO his.a_shop VALUES (7)" \
        "CREATE VIEW his.mine AS SELECT region FROM his.a_shop" "CREATE TABLE varve_meta.notes (n INTEGER)"
    try varve copy --to copy.duckdb
    expect_status 0
    if [[ $ENGINE == duckdb ]]; then
        expect_equal "$stderr" ""
        VARVE_DB=copy.duckdb expect_query "SELECT * FROM his.mine" 7
    else
        expect_stderr "left behind" "his.a_shop, his.mine, his.region, varve_meta.notes"
    fi
}

@test "a database gets its indexes, and keeps what else it holds" {
    from_file_to_server
    two_days
    VARVE_DB=$TARGET engine_sql "CREATE TABLE theirs AS SELECT 5 AS n"
    # shellcheck disable=SC2016  # varve expands it
    WHERE=$TARGET varve copy --to '${WHERE}'
    VARVE_DB=$TARGET expect_query "SELECT n, count(*) FROM theirs, pg_indexes WHERE schemaname = 'varve_store' GROUP BY n" 5,4
}

@test "loads that commit meanwhile are not in the copy, nor are their columns" {
    only_on postgres "a file takes no load while it is read"
    two_days
    pause_at 4 varve copy --to copy.duckdb
    deliver t "--at 2024-01-03" id,v,w 1,c,x 2,a,x
    deliver other "--key id --at 2024-01-03" id 1
    resume
    expect_status 0
    export VARVE_DB=copy.duckdb
    expect_query "SELECT max(load_id) FROM varve_meta.loads" 2
    deliver t "--at 2024-01-03" id,v,w 1,c,x 2,a,x
    expect_versions 1,a,1,2 1,b,2,3 1,c,3, 2,a,1,3 2,a,3,
    varve verify
}

@test "a snapshot that is damaged in the original does not stop the copy" {
    two_days
    varve snapshot create --date 2024-01-01
    engine_sql "UPDATE varve_meta.snapshot_tables SET row_count = 9"
    try varve copy --to copy.duckdb
    expect_status 0
    expect_stderr "snapshot 1, table t, is damaged in the original"
}
