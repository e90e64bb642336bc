/* Streams a query on the embedded DuckDB to the server, by binary COPY. */
#include "engine/embedded.h"
#include "engine/postgres/binary.h"
#include "engine/postgres/copying.h"

typedef struct {
    VvEngine *embedded;
    const char *label, *unit; /* the column that names a row, and what a message calls it */
    duckdb_prepared_statement prepared;
    duckdb_result result;
    idx_t width;
    VvVector *vectors;
    int64_t count;
    VarveError *error;
} Copy;

static bool fail_in_duckdb(const Copy *copy, const char *message) {
    return vv_duck_fail(vv_engine_monitor(copy->embedded), message, copy->error);
}

static VvOk start_query(Copy *copy, const char *query) {
    duckdb_connection connection = vv_embedded_connection(copy->embedded);
    if (duckdb_prepare(connection, query, &copy->prepared) != DuckDBSuccess) {
        return fail_in_duckdb(copy, duckdb_prepare_error(copy->prepared));
    }
    if (duckdb_execute_prepared_streaming(copy->prepared, &copy->result) != DuckDBSuccess) {
        return fail_in_duckdb(copy, duckdb_result_error(&copy->result));
    }
    copy->width = duckdb_column_count(&copy->result);
    copy->vectors = g_new0(VvVector, copy->width);
    return true;
}

static VvOk describe_columns(Copy *copy, VvScope *scope) {
    for (idx_t i = 0; i < copy->width; i++) {
        const char *name = duckdb_column_name(&copy->result, i);
        duckdb_logical_type logical = duckdb_column_logical_type(&copy->result, i);
        VvTypeText type = vv_pg_binary_type(logical);
        duckdb_destroy_logical_type(&logical);
        if (type.text[0] == '\0') {
            return vv_fail(copy->error, VARVE_FAILURE,
                           "the column %s has a type that cannot be sent to PostgreSQL", name);
        }
        VvScope *item = vv_scope_item(scope, "columns");
        vv_scope_name(item, "column", name);
        vv_scope_sql(item, "type", type.text);
    }
    return true;
}

static bool refuse_nul(Copy *copy, idx_t column, idx_t row) {
    const char *unit = "row";
    int64_t place = copy->count + 1;
    for (idx_t i = 0; i < copy->width; i++) {
        if (g_strcmp0(duckdb_column_name(&copy->result, i), copy->label) == 0 &&
            !vv_vector_is_null(&copy->vectors[i], row)) {
            unit = copy->unit;
            place = (int64_t)vv_vector_whole(&copy->vectors[i], row);
        }
    }
    vv_fail(copy->error, VARVE_REFUSED,
            "%s %" G_GINT64_FORMAT ", column %s: PostgreSQL cannot store a NUL character in text",
            unit, place, duckdb_column_name(&copy->result, column));
    return vv_hint(copy->error, "take the character out of the extract, or load the column as "
                                "binary; nothing was written");
}

static VvOk send_chunk(Copy *copy, duckdb_data_chunk chunk, VvPgInflow *inflow) {
    for (idx_t i = 0; i < copy->width; i++) {
        copy->vectors[i] = vv_vector_open(duckdb_data_chunk_get_vector(chunk, i));
    }
    idx_t size = duckdb_data_chunk_get_size(chunk);
    for (idx_t row = 0; row < size; row++, copy->count++) {
        const size_t start = inflow->packet->len;
        idx_t written = vv_pg_put_row(inflow->packet, copy->vectors, copy->width, row);
        if (written < copy->width) {
            return refuse_nul(copy, written, row);
        }
        if (!vv_pg_inflow_take(inflow, start, copy->error)) {
            return false;
        }
    }
    return vv_may_continue(vv_engine_monitor(copy->embedded), copy->error);
}

static VvOk send_rows(Copy *copy, VvPgInflow *inflow) {
    for (duckdb_data_chunk chunk = NULL; (chunk = duckdb_fetch_chunk(copy->result)) != NULL;) {
        bool sent = send_chunk(copy, chunk, inflow);
        duckdb_destroy_data_chunk(&chunk);
        if (!sent) {
            return false;
        }
    }
    const char *problem = duckdb_result_error(&copy->result);
    return problem == NULL || fail_in_duckdb(copy, problem);
}

static VvOk end_query(Copy *copy, bool is_whole) {
    if (!is_whole) {
        vv_duck_end_tasks(vv_embedded_connection(copy->embedded));
    }
    duckdb_destroy_result(&copy->result);
    duckdb_destroy_prepare(&copy->prepared);
    g_free(copy->vectors);
    return is_whole;
}

VvOk vv_pg_encode_query(VvEngine *embedded, const char *query, const char *label,
                        VvPgInflow *inflow, VarveError *error) {
    Copy copy = {.embedded = embedded, .label = label, .unit = label, .error = error};
    return end_query(&copy, start_query(&copy, query) && send_rows(&copy, inflow));
}

static VvOk copy_rows(Copy *copy, VvPg *pg) {
    VvPgInflow inflow = vv_pg_inflow_begin(pg, NULL);
    return vv_pg_inflow_end(&inflow, send_rows(copy, &inflow), copy->error);
}

VvOk vv_pg_bring(VvPg *pg, const char *table, VvEngine *embedded, const char *query, int64_t *count,
                 VarveError *error) {
    Copy copy = {.embedded = embedded, .label = "_line", .unit = "line", .error = error};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "table", table);
    bool brought = start_query(&copy, query) && describe_columns(&copy, scope) &&
                   vv_pg_run_template(pg, SQL(engine, create_brought), scope, error) &&
                   vv_pg_run_template(pg, SQL(engine, copy), scope, error) &&
                   copy_rows(&copy, pg) &&
                   vv_pg_run_template(pg, SQL(engine, analyze), scope, error);
    if (count != NULL) {
        *count = copy.count;
    }
    return end_query(&copy, brought);
}
