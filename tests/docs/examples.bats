#!/usr/bin/env bats
# Runs the commands and reads the models that the docs show, as the pages have them.
# shellcheck disable=SC2016

load ../helpers

# blocks LANGUAGES PAGE: the lines inside its code blocks of those languages.
blocks() {
    awk -v opening="^\`\`\`($1)$" '/^```/ { inside = $0 ~ opening; next } inside' "$PROJECT_ROOT/$2"
}

# The page's varve commands, but for those that name a server or start one.
commands() {
    blocks "sh|console" "$1" | sed -n '/example\.com/d; /^varve serve/d; s/^\(\$ \)\?\(varve .*\)/\2/p'
}

run_lines() {
    [[ -n $1 ]] || fail_test "there are no commands" || return
    bash -exc "$1"
}

run_page() {
    run_lines "$(commands "$1")"
}

# days TABLE COUNT: so many daily loads, each of which changes the key 42.
days() {
    local day
    for day in $(seq "$2"); do
        write_lines "2024-01-0$day.csv" id,city 1,Oslo "42,place $day"
    done
    varve load "$1" 2024-01-0[1-"$2"].csv --key id --at name
}

agreements() {
    blocks yaml docs/contracts.md >varve.yml
    write_lines agreements.csv id,state,amount 1,A,5
    varve load agreement agreements.csv --at 2024-01-01
}

@test "README.md" {
    cp "$PROJECT_ROOT"/examples/extracts/*.csv .
    run_page README.md
}

@test "docs/timeline.md, docs/styles.md, docs/sql.md and docs/erasure.md" {
    days customer 7
    days shop 3
    local page
    for page in timeline styles sql erasure; do
        run_page "docs/$page.md"
    done
}

@test "docs/engines.md, docs/postgresql.md, docs/trino.md and docs/sources.md" {
    write_lines monday.csv id,v 1,a
    cp monday.csv customers.csv
    engine_sql "CREATE SCHEMA landing" "CREATE TABLE landing.customer AS SELECT '1' AS id, 'b' AS v"
    local page
    for page in trino sources engines postgresql; do
        run_page "docs/$page.md"
    done
}

@test "docs/snapshots.md" {
    agreements
    run_page docs/snapshots.md
}

@test "docs/deliveries-under-contract.md" {
    write_lines varve.yml "tables: {agreement: {key: [id], entity_column: sender}}" "contracts:" \
        "- {version: 1, tables: {agreement: {columns: [sender, id]}}}" \
        "- {version: 2, tables: {agreement: {columns: [sender, id, v]}}}"
    write_lines north.csv id 1
    write_lines south.csv id,v 1,a
    run_page docs/deliveries-under-contract.md
}

@test "docs/reporting.md shows commands that its example runs" {
    local line
    "$PROJECT_ROOT/examples/subsidiaries/run" >told
    while read -r line; do
        grep -qF -- "$line" told || fail_test "the example does not run: $line"
    done < <(commands docs/reporting.md)
}

@test "docs/objects.md" {
    engine_sql "CREATE TABLE region (code VARCHAR)"
    days t 1
    engine_sql "ALTER TABLE region ADD manager VARCHAR"
    days t 2
    try run_page docs/objects.md
    expect_stdout "+     manager VARCHAR"
}

@test "docs/xlsx.md" {
    python3 - <<'END'
import zipfile
relations = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
with zipfile.ZipFile("customers.xlsx", "w") as book:
    book.writestr("xl/workbook.xml", f'<workbook {relations}><sheets><sheet name="Customers" r:id="a"/></sheets></workbook>')
    book.writestr("xl/_rels/workbook.xml.rels", '<Relationships><Relationship Id="a" Type="/worksheet" Target="a.xml"/></Relationships>')
    book.writestr("xl/a.xml", '<worksheet><sheetData><row><c t="str"><v>id</v></c></row><row><c><v>1</v></c></row></sheetData></worksheet>')
END
    run_page docs/xlsx.md
}

@test "docs/moving-from" {
    local case style key file
    for case in bragi,Id,person_archive dbt,id,orders_snapshot vault,CustomerCode,sat_customer \
        wherescape,shop_code,hist_shop yres,Id,ods_customer; do
        IFS=, read -r style key file <<<"$case"
        mkdir "$style" && cd "$style"
        write_lines extract.csv "$key,v" 1,a
        varve load old extract.csv --key "$key" --at 2024-01-01
        varve history old --style "$style" --output "$file.csv"
        [[ $style != bragi ]] || blocks yaml docs/moving-from/bragi.md >varve.yml
        run_page "docs/moving-from/$style.md"
        cd ..
    done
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
    local file line
    for file in friday changed orders extracts/2024-02-01; do cp monday.csv "$file.csv"; done
    engine_sql "CREATE SCHEMA landing" "CREATE TABLE landing.customer AS FROM 'monday.csv'"
    cp -r . ../start
    # A load without a file needs a source, and the page runs until it is stopped.
    while read -r -u 3 line; do
        cp -r ../start/. .
        case $line in
        *import*) empty_warehouse ;;
        *init*) rm varve.yml ;;
        *--lift) varve erase customer 42 --yes ;;
        *"--output varve.yml") rm varve.yml ;;
        esac
        run_lines "$line"
    done 3< <(sed -n '/^  varve \(load customer\|serve\)$/d; s/^  varve /varve /p' "$PROJECT_ROOT/docs/commands.md")
}

@test "no other page shows commands" {
    local page
    cd "$PROJECT_ROOT"
    for page in README.md docs/*.md; do
        [[ -z $(commands "$page") ]] || grep -q "^@test.*$page" "$BATS_TEST_FILENAME" ||
            fail_test "no test runs $page"
    done
}

validate() {
    /usr/bin/python3 -c 'import json, jsonschema, sys, yaml
for path in sys.argv[2:]:
    jsonschema.validate(yaml.safe_load(open(path)), json.load(open(sys.argv[1])))' \
        "$PROJECT_ROOT/packaging/varve.schema.json" "$@"
}

@test "varve and the JSON Schema take every model in the docs, and neither takes a wrong one" {
    awk '/^```/ { file = $0 == "```yaml" ? ++count ".yml" : ""; next } file { print >file }' \
        "$PROJECT_ROOT"/docs/{,*/}*.md
    local model
    for model in *.yml; do
        grep -q '^[a-z]' "$model" || sed -i '1i contracts:' "$model"
        varve log --model "$model"
    done
    validate ./*.yml "$PROJECT_ROOT/tests/compat/story/varve.yml"
    for model in "{mode: dleta}" "{kye: id}" "{columns: {a: {type: intger}}}"; do
        write_lines wrong "tables: {t: $model}"
        run -2 varve log --model wrong
        run ! validate wrong
        expect_stdout ValidationError
    done
}
