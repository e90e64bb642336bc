# Runs printed SQL without varve, and `varve load` on the same deliveries into reference.duckdb.
# The table is $TABLE, or t. With DIALECT=tsql, PostgreSQL runs a translation of the T-SQL.
#
# shellcheck disable=SC2154  # helpers.bash sets ENGINE and PROJECT_ROOT

printed_db() {
    echo "${VARVE_DB:-warehouse.duckdb}"
}

# client FILE: runs it in the engine's own client. DuckDB's shell is no Debian package; without it,
# the file goes to DuckDB's library, which has none of varve's functions either.
client() {
    case $ENGINE in
    postgres) PGOPTIONS=--client-min-messages=warning psql -X -q -v ON_ERROR_STOP=1 -1 "$VARVE_DB" -f "$1" ;;
    trino) "$PROJECT_ROOT/tests/trino/script_client" "$VARVE_DB" "$1" ;;
    duckdb)
        if command -v duckdb >/dev/null; then
            duckdb -bail "$(printed_db)" <"$1"
        else
            engine_sql "$(<"$1")"
        fi
        ;;
    esac
}

# print_part PART FLAG...: writes PART.sql from the model file alone, for this engine to run.
print_part() {
    varve sql "${TABLE:-t}" --db none.duckdb --dialect "${DIALECT:-$ENGINE}" --part "$@" --output "$1.sql" 2>print.log ||
        fail_test "$(<print.log)" || return
    if [[ ${DIALECT-} == tsql ]]; then
        mv "$1.sql" "$1.tsql"
        "$PROJECT_ROOT/tests/command/sql/tsql/translate.py" ${TYPE_OF_BIT:+"$TYPE_OF_BIT"} <"$1.tsql" >"$1.sql"
    fi
}

# model LINE...: the table's settings. Prints its SQL from that file alone, and runs the setup.
model() {
    local table=${TABLE:-t}
    write_lines varve.yml "tables:" "  '${table//\'/\'\'}':" "${@/#/    }"
    print_part setup
    client setup.sql
}

# CSV lines without quotes, as rows of literals.
as_values() {
    printf '%s\n' "$@" | sed -E "s/'/''/g; s/[^,]+/'&'/g; :a; s/(^|,)(,|$)/\1NULL\2/; ta; s/.*/(&)/" | paste -sd,
}

# printed_load TIME VALUES: fills the stage and loads it. $MODE and $MAX_DELETES are optional.
printed_load() {
    print_part load ${MODE:+--mode "$MODE"}
    run_printed_load "$@"
}

# The same with the load.sql that is there.
run_printed_load() {
    local table=${TABLE:-t} parameters="TIMESTAMP '$1', 'crm', ${MAX_DELETES:-NULL}"
    local name=${table//\"/\"\"} delivery
    write_lines run.sql "DELETE FROM varve_stage.\"$name\";" "${2:+INSERT INTO varve_stage.\"$name\" VALUES $2;}"
    if [[ $ENGINE == postgres ]]; then
        write_lines call.sql "CALL his.\"update_$name${MODE:+_$MODE}\"($parameters);"
        cat load.sql call.sql >>run.sql
    else
        delivery=$(grep -o -m1 'varve_stage\.[a-z0-9_]*__delivery' load.sql)
        write_lines call.sql "DELETE FROM $delivery;" "INSERT INTO $delivery VALUES ($parameters);"
        cat call.sql load.sql >>run.sql
    fi
    client run.sql
}

# reference_load TIME LINE...: the lines follow $HEADER.
reference_load() {
    write_lines delivery.csv "$HEADER" "${@:2}"
    varve load "${TABLE:-t}" delivery.csv --db reference.duckdb --at "$1" --source crm \
        ${MODE:+--mode $MODE} ${MAX_DELETES:+--max-deletes $MAX_DELETES} >/dev/null
}

# deliver DAY LINE...: both ways.
deliver() {
    printed_load "2024-01-$1 00:00:00" "$([[ $# -eq 1 ]] || as_values "${@:2}")"
    reference_load "2024-01-$1" "${@:2}"
}

# Every column of the history but _line, which a stage table lacks, and the log's counts.
outcome() {
    varve history "${TABLE:-t}" --db "$1" --format csv | sed -E 's/,[^,]*$//'
    varve query "SELECT load_id, mode, stated_at, row_count, added, changed, removed, duplicates
                 FROM varve_meta.loads ORDER BY load_id" --db "$1" --format csv
}

# expect_same_history VERSIONS: and that many versions, so that two empty ones do not pass.
expect_same_history() {
    expect_equal "$(outcome "$(printed_db)")" "$(outcome reference.duckdb)"
    expect_equal "$(varve history "${TABLE:-t}" --format jsonl | wc -l)" "$1"
    varve verify
}

# refused TEXT DAY LINE...: the printed load raises TEXT, and leaves the history and the keys alone.
refused() {
    local before keys="SELECT (SELECT count(*) FROM varve_store.t__keys), count(*) FROM varve_meta.deliveries"
    before=$(outcome "$(printed_db)" && varve query "$keys")
    run ! printed_load "2024-01-$2 00:00:00" "$([[ $# -eq 2 ]] || as_values "${@:3}")"
    expect_stdout "$1"
    expect_equal "$(outcome "$(printed_db)" && varve query "$keys")" "$before"
}
