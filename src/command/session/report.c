/* Gathers the log's rows that a command prints. */
#include <inttypes.h>

#include "command/session/session.h"
#include "history/ask/ask.h"

static void start_report(VvSession *session, const VarveRows *rows) {
    session->report = vv_rows_in_memory();
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        vv_rows_add_column(session->report, varve_rows_name(rows, i), vv_rows_full_type(rows, i));
    }
}

static GPtrArray *copy_cells(const VarveRows *rows) {
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        g_ptr_array_add(cells, g_strdup(varve_rows_text(rows, i, NULL)));
    }
    return cells;
}

/* The cells of each row, under its first: the load's number. */
static GHashTable *fetch_from(VvSession *session, int64_t load, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_ask_log_from(session->engine, load, error);
    if (rows == NULL) {
        return NULL;
    }
    if (session->report == NULL) {
        start_report(session, rows);
    }
    GHashTable *by_load =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    while (vv_rows_next(rows, error)) {
        GPtrArray *cells = copy_cells(rows);
        g_hash_table_replace(by_load, cells->pdata[0], cells);
    }
    return by_load;
}

static bool add_row(VvSession *session, GHashTable *by_load, const char *load) {
    const GPtrArray *cells = by_load != NULL ? g_hash_table_lookup(by_load, load) : NULL;
    if (cells != NULL) {
        vv_rows_add(session->report, (const char *const *)cells->pdata);
    }
    return cells != NULL;
}

/* A series that reports one known load mostly goes on to the later ones. */
VvOk vv_session_report(VvSession *session, int64_t load, VarveError *error) {
    g_autofree char *number = g_strdup_printf("%" PRId64, load);
    if (session->report != NULL &&
        add_row(session, vv_engine_recall(session->engine, "report"), number)) {
        return true;
    }
    GHashTable *by_load = fetch_from(session, load, error);
    if (by_load == NULL) {
        return false;
    }
    const bool is_logged = add_row(session, by_load, number);
    vv_engine_remember(session->engine, "report", by_load, (GDestroyNotify)g_hash_table_unref);
    return is_logged || vv_fail(error, VARVE_FAILURE, "the log has no load %s", number);
}
