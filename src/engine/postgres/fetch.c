/* Streams a query's result, one row at a time.
 *
 * A user's query runs behind a fence: read-only, and always rolled back, so that neither a write
 * nor a setting nor an error outlasts it. */
#include <string.h>

#include "engine/postgres/connection.h"
#include "engine/postgres/values.h"

struct VvPgStream {
    VvPg *pg;
    const char *unfence; /* the template that ends the fence, if there is one */
    PGresult *result;
    bool is_unread; /* the result */
    bool is_whole;
    GPtrArray *buffers; /* GString, per column */
};

static bool raise_fence(VvPgStream *stream, VarveError *error) {
    bool is_nested = PQtransactionStatus(stream->pg->server) != PQTRANS_IDLE;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "is_nested", is_nested);
    if (!vv_pg_run_template(stream->pg, "fence", scope, error)) {
        return false;
    }
    stream->unfence = is_nested ? "unfence" : "rollback";
    return true;
}

static void drop_fence(VvPgStream *stream) {
    VarveError ignored; /* the next statement finds a lost connection too */
    if (stream->unfence != NULL) {
        vv_pg_insist(stream->pg, g_steal_pointer(&stream->unfence), &ignored);
    }
}

/* A cancel would abort the transaction, so without a fence the rest has to be read. */
void vv_pg_end_stream(VvPg *pg) {
    enum { ROWS_BEFORE_CANCEL = 1000 };
    VvPgStream *stream = g_steal_pointer(&pg->stream);
    if (stream == NULL) {
        return;
    }
    bool may_cancel = stream->unfence != NULL || atomic_load(&pg->monitor->interrupted);
    for (int64_t count = 1; PQstatus(pg->server) == CONNECTION_OK; count++) {
        if (may_cancel && count % ROWS_BEFORE_CANCEL == 0) {
            vv_pg_cancel(pg);
        }
        g_autoptr(PGresult) result = vv_pg_next_result(pg);
        if (result == NULL) {
            break;
        }
    }
    drop_fence(stream);
}

static bool is_users_mistake(const PGresult *result) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    return state != NULL && !g_str_equal(state, "42501") &&
           (g_str_has_prefix(state, "42") || g_str_has_prefix(state, "3F") ||
            g_str_has_prefix(state, "0A"));
}

static bool refuse_statement(VarveError *error) {
    vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
    return vv_hint(error, "use SELECT or EXPLAIN; history changes through `load`");
}

static bool fail(VvPgStream *stream, const PGresult *result, VarveError *error) {
    vv_pg_fail(stream->pg, result, error);
    if (stream->unfence != NULL &&
        g_strcmp0(PQresultErrorField(result, PG_DIAG_SQLSTATE), "25006") == 0) {
        refuse_statement(error);
    }
    vv_pg_end_stream(stream->pg);
    return false;
}

/* Only the closing PGRES_TUPLES_OK says that the rows are whole. */
static bool receive(VvPgStream *stream, VarveError *error) {
    PQclear(stream->result);
    stream->result = vv_pg_next_result(stream->pg);
    ExecStatusType status = PQresultStatus(stream->result);
    stream->is_whole = status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK;
    if (stream->is_whole) {
        vv_pg_end_stream(stream->pg);
    }
    return stream->is_whole || status == PGRES_SINGLE_TUPLE || fail(stream, stream->result, error);
}

static bool stream_next(void *source, VvCell *cells, VarveError *error) {
    VvPgStream *stream = source;
    if (stream->is_whole || !vv_may_continue(stream->pg->monitor, error)) {
        return false;
    }
    if (stream->pg->stream != stream) {
        return vv_fail(error, VARVE_FAILURE, "another statement ran before the rows were read");
    }
    if (!stream->is_unread && (!receive(stream, error) || stream->is_whole)) {
        return false;
    }
    stream->is_unread = false;
    for (guint i = 0; i < stream->buffers->len; i++) {
        cells[i] = vv_pg_cell(stream->result, (int)i, stream->buffers->pdata[i]);
    }
    return true;
}

static void free_buffer(void *buffer) {
    g_string_free(buffer, TRUE);
}

static void stream_free(void *source) {
    VvPgStream *stream = source;
    if (stream->pg->stream == stream) {
        vv_pg_end_stream(stream->pg);
    }
    drop_fence(stream);
    PQclear(stream->result);
    g_ptr_array_unref(stream->buffers);
    g_free(stream);
}

static VarveRows *new_rows(VvPg *pg, VvPgStream **stream) {
    static const VvRowSource methods = {stream_next, stream_free};
    *stream = g_new0(VvPgStream, 1);
    (*stream)->pg = pg;
    (*stream)->buffers = g_ptr_array_new_with_free_func(free_buffer);
    return vv_rows_new(&methods, *stream);
}

/* Waits for the first row, which tells the columns. `names` may give them other names. */
static bool start(VvPgStream *stream, VarveRows *rows, const char *sql, const PGresult *names,
                  VarveError *error) {
    VvPg *pg = stream->pg;
    if (!PQsendQueryParams(pg->server, sql, 0, NULL, NULL, NULL, NULL, 0)) {
        return vv_pg_fail(pg, NULL, error);
    }
    PQsetSingleRowMode(pg->server);
    pg->stream = stream;
    if (!vv_pg_flush(pg, error) || !receive(stream, error)) {
        return false;
    }
    stream->is_unread = true;
    for (int i = 0; i < PQnfields(stream->result); i++) {
        const char *name = PQfname(names != NULL ? names : stream->result, i);
        const char *long_name = g_hash_table_lookup(pg->long_names, name);
        vv_rows_add_column(rows, long_name != NULL ? long_name : name,
                           vv_pg_column_type(stream->result, i));
        g_ptr_array_add(stream->buffers, g_string_new(""));
    }
    return true;
}

VarveRows *vv_pg_fetch(VvPg *pg, const char *sql, VarveError *error) {
    g_autofree char *text = vv_pg_ready(pg, sql);
    VvPgStream *stream = NULL;
    g_autoptr(VarveRows) rows = new_rows(pg, &stream);
    bool started =
        (!pg->is_reader || raise_fence(stream, error)) && start(stream, rows, text, NULL, error);
    return started ? g_steal_pointer(&rows) : NULL;
}

/* The server parses and binds `sql` without running it, and refuses several statements. */
static PGresult *describe(VvPg *pg, const char *sql, VarveError *error) {
    if (!PQsendPrepare(pg->server, "", sql, 0, NULL) || !vv_pg_flush(pg, error)) {
        vv_pg_fail(pg, NULL, error);
        return NULL;
    }
    g_autoptr(PGresult) parsed = vv_pg_next_result(pg);
    PQclear(vv_pg_next_result(pg));
    if (PQresultStatus(parsed) == PGRES_COMMAND_OK) {
        return vv_pg_finish(pg, PQsendDescribePrepared(pg->server, ""), error);
    }
    vv_pg_fail(pg, parsed, error);
    const char *state = PQresultErrorField(parsed, PG_DIAG_SQLSTATE);
    if (g_strcmp0(PQresultErrorField(parsed, PG_DIAG_SOURCE_FUNCTION), "exec_parse_message") == 0 &&
        g_strcmp0(state, "42601") == 0) {
        refuse_statement(error);
    } else if (is_users_mistake(parsed) || (state != NULL && g_str_has_prefix(state, "22"))) {
        error->status = VARVE_USAGE;
    }
    return NULL;
}

/* `sql`, or a query around it that gives its arrays and records as JSON. */
static char *with_json(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    bool has_nested = false;
    for (int i = 0; i < PQnfields(shape); i++) {
        bool is_nested = false;
        VvScope *item = vv_scope_item(scope, "columns");
        vv_scope_int(item, "number", i);
        vv_scope_int(item, "type", PQftype(shape, i));
        if (!vv_pg_is_plain_type(PQftype(shape, i)) &&
            !vv_pg_ask(pg, "is_nested_type", item, &is_nested, error)) {
            return NULL;
        }
        vv_scope_flag(item, "is_nested", is_nested);
        has_nested |= is_nested;
    }
    if (!has_nested) {
        return g_strdup(sql);
    }
    g_autoptr(GRegex) ending = g_regex_new(";[;\\s]*(--[^\\n']*\\s*)*\\z", G_REGEX_RAW, 0, NULL);
    g_autofree char *query = g_regex_replace_literal(ending, sql, -1, 0, "", 0, NULL);
    vv_scope_sql(scope, "query", query);
    return vv_template_render("postgres", "engine/nested_as_json", scope, error);
}

VarveRows *vv_pg_fetch_untrusted(VvPg *pg, const char *sql, VarveError *error) {
    if (!g_utf8_validate(sql, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "the query is not valid UTF-8");
        return NULL;
    }
    g_autofree char *text = vv_pg_ready(pg, sql);
    VvPgStream *stream = NULL;
    g_autoptr(VarveRows) rows = new_rows(pg, &stream);
    g_autoptr(PGresult) shape = raise_fence(stream, error) ? describe(pg, text, error) : NULL;
    if (shape == NULL) {
        return NULL;
    }
    if (PQnfields(shape) == 0) { /* such as COMMIT, SET and COPY */
        refuse_statement(error);
        return NULL;
    }
    if (PQnparams(shape) > 0) {
        vv_fail(error, VARVE_USAGE, "the query has a parameter, which nothing fills");
        return NULL;
    }
    g_autofree char *query = with_json(pg, text, shape, error);
    return query != NULL && start(stream, rows, query, shape, error) ? g_steal_pointer(&rows)
                                                                     : NULL;
}
