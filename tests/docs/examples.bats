#!/usr/bin/env bats
# Runs the commands and reads the models that the docs show, as the pages have them.
# shellcheck disable=SC2016

load ../helpers
load ../servers
load pages

teardown() {
    [[ -z ${SERVERS-} ]] || stop_servers
}

# days TABLE COUNT: so many daily loads, each of which changes the key 42.
days() {
    local day
    for day in $(seq "$2"); do
        write_lines "2024-01-0$day.csv" id,city 1,Oslo "42,place $day"
    done
    varve load "$1" 2024-01-0[1-"$2"].csv --key id --at name
}

# Sets $CRM to the URL of the demo's database.
crm_database() {
    [[ -n ${SERVERS-} ]] || start_postgresql -c wal_level=logical
    postgresql_sql "$(<"$PROJECT_ROOT/examples/crm.sql")"
    CRM="postgresql://admin@/postgres?host=$SERVERS/postgresql"
}

agreements() {
    blocks yaml docs/reference/contracts.md >varve.yml
    write_lines agreements.csv id,state,amount 1,A,5
    varve load agreement agreements.csv --at 2024-01-01
}

@test "README.md" {
    mkdir -p examples/extracts
    cp "$PROJECT_ROOT"/examples/extracts/*.csv examples/extracts
    crm_database
    run_page README.md "s|^varve init postgresql://[^ ]*|mkdir crm; cd crm; varve init '$CRM'|; s|^cd examples|cd ../examples|"
    VARVE_DB=crm/warehouse.duckdb expect_query "SELECT count(*) FROM his.orders_current" 3
}

@test "docs/how-to/run-every-night.md" {
    crm_database
    run_page docs/how-to/run-every-night.md "s|postgresql://[^ ]*|'$CRM'|; s|/srv/warehouse|.|"
    expect_query "SELECT count(*) FROM varve_meta.runs WHERE outcome = 'loaded'" 6
    run_sql docs/how-to/run-every-night.md
}

@test "docs/how-to/capture-changes.md" {
    local page=docs/how-to/capture-changes.md
    crm_database
    blocks yaml $page | sed "/^tables:/,\$d; s|postgresql://.*|'$CRM'|" >varve.yml
    mkdir -p dms/hr/employee
    blocks yaml $page | sed -n '/^  employee:/,/^    source:/p' | sed '1i tables:' >dms/varve.yml
    write_lines dms/hr/employee/LOAD00000001.csv 1,Ada,Oslo
    write_lines dms/hr/employee/LOAD00000002.csv 2,Bo,Rome
    write_lines dms/hr/employee/20141029-1134010000.csv I,3,Cy,Bern U,1,Ada,Riga U,1,Ada,Kyiv D,2,Bo,Rome
    write_lines dms/hr/employee/20141029-113502123.csv D,3,,
    run_page docs/how-to/capture-changes.md 's/^varve load employee/cd dms; &/'
    expect_stderr "following the log" "dropped the slot"
    cd dms
    expect_query "SELECT id, city, _valid_to FROM his.employee ORDER BY id, _version" "1,Oslo,2014-10-29 11:34:01" \
        1,Kyiv, "2,Rome,2014-10-29 11:34:01" "3,Bern,2014-10-29 11:35:02.123"
}

@test "docs/reference/derived.md" {
    blocks yaml docs/reference/derived.md >varve.yml
    load_days customer "id,city,plan_id 1,Oslo,a 2,Oslo,b"
    load_days plan "id,price a,10 b,20"
    run_page docs/reference/derived.md
    expect_query "SELECT * FROM his.city_current" Oslo,2,30
}

@test "docs/concepts/time.md" {
    load_days shop "id,city 1,Oslo"
    FIRST_DAY=4 load_days shop "id,city 1,Oslo"
    FIRST_DAY=3 load_days shop "id,city 1,Bergen"
    varve undo shop 3
    run_page docs/concepts/time.md
    [[ $output == *Oslo*Bergen ]]
}

@test "docs/reference/loads.md" {
    days customer 7
    write_lines recent.csv id,sold_on 1,2024-03-02
    write_lines monday.csv id,v,op 1,A,U 2,A,U
    write_lines tuesday.csv id,v,op 2,A,D
    write_lines wednesday.csv id,v,op 3,A,D
    run_page docs/reference/loads.md
    expect_query "SELECT id, op FROM his.orders_current ORDER BY id" 1, 3,D
}

@test "docs/how-to/fix-a-load.md, docs/reference/styles.md and docs/reference/web.md" {
    days customer 7
    run_page docs/how-to/fix-a-load.md
    expect_query "SELECT city FROM his.customer_current WHERE id = '42'" "place 6"
    run_page docs/reference/styles.md
    run_page docs/reference/web.md
}

@test "docs/how-to/erase-data.md" {
    blocks yaml docs/how-to/erase-data.md >varve.yml
    load_days customer "id,city 1,Oslo 2,Rome 3,Bern 42,Riga"
    load_days sale "id,buyer,payer a,1,3 b,3,3"
    write_lines requests.csv id 2
    run_page docs/how-to/erase-data.md
    expect_query "SELECT c.id, city, s.id FROM his.customer c, his.sale s" 3,,b
    expect_query "SELECT count(*) FROM varve_meta.purges" 1
}

@test "docs/how-to/repair-a-table.md" {
    write_lines varve.yml "tables: {customer: {key: [row], missing_columns: empty}}"
    load_days customer "row,id,email 1,a,x 2,b,y" "row,id,mail 1,b,z 2,a,x"
    days shop 1
    blocks yaml docs/how-to/repair-a-table.md | head -n 6 >varve.yml
    run_page docs/how-to/repair-a-table.md
    expect_query "SELECT id, mail, _version FROM his.customer ORDER BY id" a,x,1 b,z,2
    test -s old/customer_before_2024-01-02T00-00-00.parquet
}

@test "docs/how-to/load-without-varve.md" {
    days customer 1
    varve sql customer --part setup --output setup.sql
    engine_sql "$(<setup.sql)" "INSERT INTO varve_stage.customer VALUES ('1', 'Oslo'), ('42', 'Bergen')"
    # DuckDB's shell is no Debian package, so the SQL goes to its library.
    # shellcheck disable=SC2317
    duckdb() {
        [[ $1 != -bail ]] || shift
        VARVE_DB=$1 engine_sql "${2-$(cat)}"
    }
    export -f duckdb engine_sql
    export ENGINE PROJECT_ROOT
    run_page docs/how-to/load-without-varve.md
    expect_query "SELECT city FROM his.customer WHERE _source = 'crm'" Bergen
}

@test "docs/reference/databases.md" {
    days customer 1
    engine_sql "CREATE SCHEMA landing" "CREATE TABLE landing.customer AS FROM '2024-01-01.csv'"
    run_page docs/reference/databases.md
}

@test "docs/reference/snapshots.md" {
    agreements
    run_page docs/reference/snapshots.md
    varve snapshot create --date 2024-03-31
    run_sql docs/reference/snapshots.md
}

@test "docs/reference/contracts.md" {
    write_lines varve.yml "tables: {agreement: {key: [id], entity_column: sender}}" "contracts:" \
        "- {version: 1, tables: {agreement: {columns: [sender, id]}}}" \
        "- {version: 2, tables: {agreement: {columns: [sender, id, v]}}}"
    write_lines north.csv id 1
    write_lines south.csv id,v 1,a
    run_page docs/reference/contracts.md
}

@test "docs/how-to/reproduce-a-report.md shows commands that its example runs" {
    local line
    "$PROJECT_ROOT/examples/subsidiaries/run" >told
    commands docs/how-to/reproduce-a-report.md | grep . >shown
    while read -r line; do
        grep -qF -- "$line" told || fail_test "the example does not run: $line"
    done <shown
}

@test "docs/reference/objects.md" {
    engine_sql "CREATE TABLE region (code VARCHAR)"
    days t 1
    engine_sql "ALTER TABLE region ADD manager VARCHAR"
    days t 2
    run_page docs/reference/objects.md
}

@test "docs/reference/formats.md" {
    python3 - <<'END'
import zipfile
relations = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
with zipfile.ZipFile("customers.xlsx", "w") as book:
    book.writestr("xl/workbook.xml", f'<workbook {relations}><sheets><sheet name="Customers" r:id="a"/></sheets></workbook>')
    book.writestr("xl/_rels/workbook.xml.rels", '<Relationships><Relationship Id="a" Type="/worksheet" Target="a.xml"/></Relationships>')
    book.writestr("xl/a.xml", '<worksheet><sheetData><row><c t="str"><v>id</v></c></row><row><c><v>1</v></c></row></sheetData></worksheet>')
END
    run_page docs/reference/formats.md
}

# old_history TABLE STYLE KEY FILE: another tool's history in FILE, and the next extract in TABLE.csv.
old_history() {
    write_lines "$1.csv" "$3,v" 1,a
    varve load "$1" "$1.csv" --key "$3" --at 2024-01-01 --db old.duckdb
    varve history "$1" --style "$2" --output "$4" --db old.duckdb
}

@test "docs/how-to/move-from-another-tool.md" {
    old_history orders dbt id orders_snapshot.csv
    old_history customer yres Id ods_customer.csv
    old_history shop wherescape shop_code hist_shop.csv
    old_history client vault ClientCode sat_client.csv
    old_history person bragi Id person_archive.csv
    write_lines SurrogateKeys.csv intKey,jsonKey '7,"{""Id"":1}"'
    blocks yaml docs/how-to/move-from-another-tool.md | sed '1!{/^tables:/d}' >varve.yml
    run_page docs/how-to/move-from-another-tool.md
    expect_query "SELECT count(*) FROM varve_meta.loads WHERE mode = 'import'" 5
}

# Gives the table customer a database source.
add_source() {
    [[ -n ${SERVERS-} ]] || start_postgresql
    write_lines varve.yml "tables: {customer: {key: [id], source: {" \
        "  url: 'postgresql://admin@/postgres?host=$SERVERS/postgresql'," \
        "  query: \"SELECT *, 'Oslo' AS city, 'a' AS more FROM (VALUES ('1'), ('42')) AS v (id)\"}}}"
}

# add_nightly_sources LINE: a database and a drop folder, in the state that the example needs.
add_nightly_sources() {
    [[ -n ${CRM-} ]] || crm_database
    empty_warehouse
    write_lines varve.yml "sources: {crm: {url: '$CRM', tables: [product]}}" \
        "tables: {price: {key: [id], source: {files: 'price_*.csv', at: name}}}"
    rm -f price_*.csv
    write_lines price_2024-01-02.csv id,v 1,a
    [[ $1 != *--follow ]] || sed -i 's/tables: \[product\]/&, capture: log/' varve.yml
    if [[ $1 == *--dismiss* ]]; then
        write_lines price_2024-01-03.csv id,v 1,a 1,b
        run -3 varve sync
    fi
}

@test "the examples of --help" {
    agreements
    days customer 2
    write_lines phone.csv id,kind 42,mobile
    varve load phone phone.csv --key id,kind
    varve history customer --style dbt --output snapshot.csv
    varve snapshot create --date 2024-01-01
    write_lines monday.csv id,city,more 1,Oslo,a 42,Oslo,a
    varve load customer monday.csv --at 2024-01-03
    mkdir extracts
    local file line server
    for file in friday changed orders extracts/2024-02-01; do cp monday.csv "$file.csv"; done
    engine_sql "CREATE SCHEMA landing" "CREATE TABLE landing.customer AS FROM 'monday.csv'"
    cp -r . ../start
    blocks text docs/reference/commands.md | awk '/^[^ ]/ { inside = /^Examples?:/; next } inside && /^ +[^ #]/' | grep . >../shown
    while read -r -u 3 line; do
        cp -r ../start/. .
        case $line in
        "varve load customer") add_source ;;
        "varve sync"* | "varve status"*) add_nightly_sources "$line" ;;
        *import*) empty_warehouse ;;
        "varve init postgresql:"*)
            add_source && rm varve.yml && postgresql_sql "CREATE TABLE shop (id int PRIMARY KEY)"
            line="varve init postgresql://admin@/postgres?host=$SERVERS/postgresql"
            ;;
        *init*) rm varve.yml ;;
        "varve drop"* | "varve rename"* | "varve rebuild"* | "varve prune"*) empty_warehouse && rm varve.yml && days customer 2 ;;
        "varve copy"*postgresql:*)
            add_source && rm varve.yml
            postgresql_session <<<"DROP DATABASE IF EXISTS history; CREATE DATABASE history"
            server="postgresql://admin@/history?host=$SERVERS/postgresql"
            [[ $line != *--db* ]] || varve copy --to "$server"
            line=${line/postgresql:\/\/\/history/$server}
            ;;
        *--lift) varve erase customer 42 --yes ;;
        *"--output varve.yml") rm varve.yml ;;
        esac
        run_lines "$line"
    done 3<../shown
}

@test "the docs' JSON is well formed" {
    local page
    for page in $(pages); do
        blocks json "$page"
    done >shown
    python3 -c 'import json, sys
text = sys.stdin.read().strip()
assert text
while text:
    text = text[json.JSONDecoder().raw_decode(text)[1]:].strip()' <shown
}

validate() {
    /usr/bin/python3 -c 'import json, jsonschema, sys, yaml
for path in sys.argv[2:]:
    jsonschema.validate(yaml.safe_load(open(path)), json.load(open(sys.argv[1])))' \
        "$PROJECT_ROOT/packaging/varve.schema.json" "$@"
}

@test "varve and the JSON Schema take every model in the docs, and neither takes a wrong one" {
    local model
    pages | sed "s|^|$PROJECT_ROOT/|" |
        xargs -d '\n' awk '/^ *```/ { file = /```yaml$/ ? ++count ".yml" : ""; next } file { print >file }'
    for model in *.yml; do
        grep -q '^[a-z]' "$model" || sed -i '1i contracts:' "$model"
        WAREHOUSE=warehouse.duckdb varve log --model "$model"
    done
    validate ./*.yml "$PROJECT_ROOT/tests/compat/story/varve.yml"
    for model in "{mode: dleta}" "{kye: id}" "{columns: {a: {type: intger}}}"; do
        write_lines wrong "tables: {t: $model}"
        run -2 varve log --model wrong
        run ! validate wrong
        expect_stdout ValidationError
    done
}
