/* Streams a query on the embedded DuckDB into a temporary table, by binary COPY. */
#include "engine/embedded.h"
#include "engine/postgres/binary.h"
#include "engine/postgres/connection.h"

enum { PACKET_BYTES = 64 << 10 };

typedef struct {
    VvPg *pg;
    duckdb_prepared_statement prepared;
    duckdb_result result;
    idx_t width;
    VvVector *vectors;
    GString *packet;
    int64_t count;
    VarveError *error;
} Copy;

static bool fail_in_duckdb(const Copy *copy, const char *message) {
    return vv_duck_fail(copy->pg->monitor, message, copy->error);
}

static VvOk start_query(Copy *copy, VvEngine *embedded, const char *query) {
    if (duckdb_prepare(vv_embedded_connection(embedded), query, &copy->prepared) != DuckDBSuccess) {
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
        if (g_str_equal(duckdb_column_name(&copy->result, i), "_line") &&
            !vv_vector_is_null(&copy->vectors[i], row)) {
            unit = "line";
            place = (int64_t)vv_vector_whole(&copy->vectors[i], row);
        }
    }
    vv_fail(copy->error, VARVE_REFUSED,
            "%s %" G_GINT64_FORMAT ", column %s: PostgreSQL cannot store a NUL character in text",
            unit, place, duckdb_column_name(&copy->result, column));
    return vv_hint(copy->error, "take the character out of the extract, or load the column as "
                                "binary; nothing was written");
}

static VvOk send_packet(Copy *copy) {
    if (PQputCopyData(copy->pg->server, copy->packet->str, (int)copy->packet->len) != 1) {
        return vv_pg_fail(copy->pg, NULL, copy->error);
    }
    g_string_truncate(copy->packet, 0);
    return vv_pg_flush(copy->pg, copy->error);
}

static VvOk send_chunk(Copy *copy, duckdb_data_chunk chunk) {
    for (idx_t i = 0; i < copy->width; i++) {
        copy->vectors[i] = vv_vector_open(duckdb_data_chunk_get_vector(chunk, i));
    }
    idx_t size = duckdb_data_chunk_get_size(chunk);
    for (idx_t row = 0; row < size; row++, copy->count++) {
        idx_t written = vv_pg_put_row(copy->packet, copy->vectors, copy->width, row);
        if (written < copy->width) {
            return refuse_nul(copy, written, row);
        }
        if (copy->packet->len >= PACKET_BYTES && !send_packet(copy)) {
            return false;
        }
    }
    return vv_may_continue(copy->pg->monitor, copy->error);
}

static VvOk send_rows(Copy *copy) {
    vv_pg_put_header(copy->packet);
    for (duckdb_data_chunk chunk = NULL; (chunk = duckdb_fetch_chunk(copy->result)) != NULL;) {
        bool sent = send_chunk(copy, chunk);
        duckdb_destroy_data_chunk(&chunk);
        if (!sent) {
            return false;
        }
    }
    const char *problem = duckdb_result_error(&copy->result);
    vv_pg_put_trailer(copy->packet);
    return problem == NULL ? send_packet(copy) : fail_in_duckdb(copy, problem);
}

static VvOk copy_rows(Copy *copy) {
    bool sent = send_rows(copy);
    VarveError consequence;
    int ended = PQputCopyEnd(copy->pg->server, sent ? NULL : "varve gave up");
    g_autoptr(PGresult) result = vv_pg_finish(copy->pg, ended, sent ? copy->error : &consequence);
    return sent && result != NULL;
}

VvOk vv_pg_bring(VvPg *pg, const char *table, VvEngine *embedded, const char *query, int64_t *count,
                 VarveError *error) {
    g_autoptr(GString) packet = g_string_sized_new((gsize)2 * PACKET_BYTES);
    Copy copy = {.pg = pg, .packet = packet, .error = error};
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "table", table);
    bool brought = start_query(&copy, embedded, query) && describe_columns(&copy, scope) &&
                   vv_pg_run_template(pg, SQL(engine, create_brought), scope, error) &&
                   vv_pg_run_template(pg, SQL(engine, copy), scope, error) && copy_rows(&copy) &&
                   vv_pg_run_template(pg, SQL(engine, analyze), scope, error);
    if (count != NULL) {
        *count = copy.count;
    }
    if (!brought) {
        vv_duck_end_tasks(vv_embedded_connection(embedded));
    }
    duckdb_destroy_result(&copy.result);
    duckdb_destroy_prepare(&copy.prepared);
    g_free(copy.vectors);
    return brought;
}
