/* Streams a query's result, one row at a time.
 *
 * A user's query runs behind a fence: read-only, and always rolled back, so that neither a write
 * nor a setting nor an error outlasts it. */
#include "engine/postgres/connection.h"
#include "engine/postgres/untrusted.h"
#include "engine/postgres/values.h"

struct VvPgStream {
    VvPg *pg;
    bool is_fenced;
    VvStatement unfence;
    PGresult *result;
    bool is_unread; /* the result */
    bool is_whole;
    GPtrArray *buffers; /* GString, per column */
};

static VvOk raise_fence(VvPgStream *stream, VarveError *error) {
    bool is_nested = PQtransactionStatus(stream->pg->server) != PQTRANS_IDLE;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "is_nested", is_nested);
    if (!vv_pg_run_template(stream->pg, SQL(engine, fence), scope, error)) {
        return false;
    }
    stream->is_fenced = true;
    stream->unfence = is_nested ? SQL(engine, unfence) : SQL(engine, rollback);
    return true;
}

static void drop_fence(VvPgStream *stream) {
    VarveError ignored; /* the next statement finds a lost connection too */
    if (stream->is_fenced) {
        stream->is_fenced = false;
        vv_ignore(vv_pg_insist(stream->pg, stream->unfence, &ignored));
    }
}

/* A cancel would abort the transaction, so without a fence the rest has to be read. */
void vv_pg_end_stream(VvPg *pg) {
    enum { ROWS_BEFORE_CANCEL = 1000 };
    VvPgStream *stream = g_steal_pointer(&pg->stream);
    if (stream == NULL) {
        return;
    }
    bool may_cancel = stream->is_fenced || atomic_load(&pg->monitor->interrupted);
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

static bool fail(VvPgStream *stream, const PGresult *result, VarveError *error) {
    vv_pg_fail(stream->pg, result, error);
    if (stream->is_fenced &&
        g_strcmp0(PQresultErrorField(result, PG_DIAG_SQLSTATE), "25006") == 0) {
        vv_pg_refuse_statement(error);
    }
    vv_pg_end_stream(stream->pg);
    return false;
}

/* To an older snapshot, a table that was rewritten or made anew since looks empty. */
static VvOk conclude(VvPgStream *stream, VarveError *error) {
    VvPg *pg = stream->pg;
    PQclear(vv_pg_next_result(pg));
    pg->stream = NULL;
    bool is_outdated = false;
    bool is_known =
        !pg->is_reader || vv_pg_ask(pg, SQL(engine, is_outdated), NULL, &is_outdated, error);
    drop_fence(stream);
    if (is_outdated) {
        vv_fail(error, VARVE_FAILURE, "another process replaced a table while it was being read");
        return vv_hint(error, "discard this output, and run the command again");
    }
    return is_known;
}

/* Only the closing PGRES_TUPLES_OK says that the rows are whole. */
static VvOk receive(VvPgStream *stream, VarveError *error) {
    PQclear(stream->result);
    stream->result = vv_pg_next_result(stream->pg);
    ExecStatusType status = PQresultStatus(stream->result);
    stream->is_whole = status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK;
    if (stream->is_whole) {
        return conclude(stream, error);
    }
    return status == PGRES_SINGLE_TUPLE || fail(stream, stream->result, error);
}

static VvOk stream_next(void *source, VvCell *cells, VarveError *error) {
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
static VvOk start(VvPgStream *stream, VarveRows *rows, const char *sql, const PGresult *names,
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

static PGresult *describe_behind_fence(VvPgStream *stream, const char *sql, VarveError *error) {
    return raise_fence(stream, error) ? vv_pg_describe(stream->pg, sql, error) : NULL;
}

/* A query that had to wait for a writer starts again, after that writer's commit. */
static PGresult *describe_afresh(VvPgStream *stream, const char *sql, VarveError *error) {
    VvPg *pg = stream->pg;
    g_autoptr(PGresult) shape = describe_behind_fence(stream, sql, error);
    bool is_outdated = false;
    if (shape == NULL || (pg->is_reader && !pg->has_begun &&
                          !vv_pg_ask(pg, SQL(engine, is_outdated), NULL, &is_outdated, error))) {
        return NULL;
    }
    if (!is_outdated) {
        return g_steal_pointer(&shape);
    }
    drop_fence(stream);
    return vv_pg_insist(pg, SQL(engine, rollback), error) &&
                   vv_pg_insist(pg, SQL(engine, begin_reading), error)
               ? describe_behind_fence(stream, sql, error)
               : NULL;
}

VarveRows *vv_pg_fetch_untrusted(VvPg *pg, const char *sql, VarveError *error) {
    if (!g_utf8_validate(sql, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "the query is not valid UTF-8");
        return NULL;
    }
    g_autofree char *text = vv_pg_ready(pg, sql);
    VvPgStream *stream = NULL;
    g_autoptr(VarveRows) rows = new_rows(pg, &stream);
    g_autoptr(PGresult) shape = describe_afresh(stream, text, error);
    g_autofree char *query = shape != NULL ? vv_pg_runnable(pg, text, shape, error) : NULL;
    return query != NULL && start(stream, rows, query, shape, error) ? g_steal_pointer(&rows)
                                                                     : NULL;
}
