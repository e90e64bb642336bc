/* Streams a query's result, one row at a time, in varve's types and texts. A user's query is looked
 * at before it runs, and runs behind a fence. */
#include <string.h>

#include "base/pg_types.h"
#include "base/sql/lexer/lexer.h"
#include "engine/duckdb/duckdb.h"
#include "engine/postgres/connection.h"

typedef struct {
    VvPg *pg;
    VvPgFence fence;
    PGresult *result;
    bool is_unread; /* the result */
    bool is_whole;
    GPtrArray *buffers; /* GString, per column */
} Stream;

static VvType column_type(const PGresult *result, int column) {
    return vv_pg_type(PQftype(result, column), PQfmod(result, column));
}

/* "0044-03-15 10:00:00+00 BC" becomes "0044-03-15 (BC) 10:00:00". */
static VvCell time_text(const char *text, GString *buffer) {
    g_string_assign(buffer, text);
    if (g_str_has_suffix(text, " BC")) {
        g_string_truncate(buffer, buffer->len - strlen(" BC"));
        g_string_insert(buffer, (gssize)strcspn(text, " "), " (BC)");
    }
    g_string_truncate(buffer, strcspn(buffer->str, "+"));
    return (VvCell){buffer->str, buffer->len};
}

/* A cell of the first row, as varve_rows_text promises. It lies in the result or in `buffer`. */
static VvCell cell_of(const PGresult *result, int column, GString *buffer) {
    if (PQgetisnull(result, 0, column)) {
        return (VvCell){NULL, 0};
    }
    VvCell cell = {PQgetvalue(result, 0, column), (size_t)PQgetlength(result, 0, column)};
    switch (column_type(result, column).kind) {
    case VARVE_BOOLEAN:
        return cell.text[0] == 't' ? (VvCell){"true", 4} : (VvCell){"false", 5};
    case VARVE_BINARY:
        return g_str_has_prefix(cell.text, "\\x") ? (VvCell){cell.text + 2, cell.length - 2} : cell;
    case VARVE_DOUBLE:
        return vv_double_text(g_ascii_strtod(cell.text, NULL), buffer);
    case VARVE_DATE:
    case VARVE_TIMESTAMP:
        return time_text(cell.text, buffer);
    default:
        return cell;
    }
}

static bool refuse_statement(VarveError *error) {
    vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
    return vv_hint(error, "use SELECT or EXPLAIN; history changes through `load`");
}

static bool fail(Stream *stream, const PGresult *result, VarveError *error) {
    vv_pg_fail(stream->pg, result, error);
    if (stream->fence != VV_PG_NO_FENCE &&
        g_strcmp0(PQresultErrorField(result, PG_DIAG_SQLSTATE), "25006") == 0) {
        refuse_statement(error);
    }
    vv_pg_end_stream(stream->pg);
    return false;
}

static VvOk conclude(Stream *stream, VarveError *error) {
    VvPg *pg = stream->pg;
    PQclear(vv_pg_next_result(pg));
    pg->stream = NULL;
    const bool is_current = vv_pg_check_current(pg, error);
    vv_pg_drop_fence(pg, &stream->fence);
    return is_current;
}

/* Only the closing PGRES_TUPLES_OK says that the rows are whole. */
static VvOk receive(Stream *stream, VarveError *error) {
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
    Stream *stream = source;
    if (stream->is_whole || !vv_may_continue(stream->pg->monitor, error)) {
        return false;
    }
    if (stream->pg->stream != &stream->fence) {
        return vv_fail(error, VARVE_FAILURE, "another statement ran before the rows were read");
    }
    if (!stream->is_unread && (!receive(stream, error) || stream->is_whole)) {
        return false;
    }
    stream->is_unread = false;
    for (guint i = 0; i < stream->buffers->len; i++) {
        cells[i] = cell_of(stream->result, (int)i, stream->buffers->pdata[i]);
    }
    return true;
}

static void free_buffer(void *buffer) {
    g_string_free(buffer, TRUE);
}

static void stream_free(void *source) {
    Stream *stream = source;
    if (stream->pg->stream == &stream->fence) {
        vv_pg_end_stream(stream->pg);
    }
    vv_pg_drop_fence(stream->pg, &stream->fence);
    PQclear(stream->result);
    g_ptr_array_unref(stream->buffers);
    g_free(stream);
}

static VarveRows *new_rows(VvPg *pg, Stream **stream) {
    static const VvRowSource methods = {.next = stream_next, .free = stream_free};
    *stream = g_new0(Stream, 1);
    (*stream)->pg = pg;
    (*stream)->buffers = g_ptr_array_new_with_free_func(free_buffer);
    return vv_rows_new(&methods, *stream);
}

/* Waits for the first row, which tells the columns. `names` may give them other names. */
static VvOk start(Stream *stream, VarveRows *rows, const char *sql, const PGresult *names,
                  VarveError *error) {
    VvPg *pg = stream->pg;
    if (!PQsendQueryParams(pg->server, sql, 0, NULL, NULL, NULL, NULL, 0)) {
        return vv_pg_fail(pg, NULL, error);
    }
    PQsetSingleRowMode(pg->server);
    pg->stream = &stream->fence;
    if (!vv_pg_flush(pg, error) || !receive(stream, error)) {
        return false;
    }
    stream->is_unread = true;
    for (int i = 0; i < PQnfields(stream->result); i++) {
        const char *name = PQfname(names != NULL ? names : stream->result, i);
        const char *long_name = g_hash_table_lookup(pg->long_names, name);
        vv_rows_add_column(rows, long_name != NULL ? long_name : name,
                           column_type(stream->result, i));
        g_ptr_array_add(stream->buffers, g_string_new(""));
    }
    return true;
}

VarveRows *vv_pg_fetch(VvPg *pg, const char *sql, VarveError *error) {
    g_autofree char *text = vv_pg_ready(pg, sql);
    Stream *stream = NULL;
    g_autoptr(VarveRows) rows = new_rows(pg, &stream);
    /* Outside a transaction, it is the fence that brings the settings. */
    const bool is_fenced = pg->is_reader || !pg->has_begun;
    bool started = (!is_fenced || vv_pg_raise_fence(stream->pg, &stream->fence, error)) &&
                   start(stream, rows, text, NULL, error);
    return started ? g_steal_pointer(&rows) : NULL;
}

static bool is_users_mistake(const PGresult *result) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    return state != NULL && !g_str_equal(state, "42501") &&
           (g_str_has_prefix(state, "42") || g_str_has_prefix(state, "3F") ||
            g_str_has_prefix(state, "0A"));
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

/* Less the semicolons and comments at its end. */
static char *without_ending(const char *sql) {
    const char *end = sql;
    for (VvToken token = vv_sql_code(sql, VV_SYNTAX_EXTENDED); token.kind != VV_TOKEN_END;
         token = vv_sql_code(vv_token_end(token), VV_SYNTAX_EXTENDED)) {
        end = *token.start != ';' ? vv_token_end(token) : end;
    }
    return g_strndup(sql, (gsize)(end - sql));
}

static char *with_json(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    bool has_nested = false;
    for (int i = 0; i < PQnfields(shape); i++) {
        bool is_nested = false;
        VvScope *item = vv_scope_item(scope, "columns");
        vv_scope_int(item, "number", i);
        if (!vv_pg_is_plain_type(PQftype(shape, i)) &&
            !vv_pg_ask(pg, SQL(engine, is_nested_type, VV_INT("type", PQftype(shape, i))),
                       &is_nested, error)) {
            return NULL;
        }
        vv_scope_flag(item, "is_nested", is_nested);
        has_nested |= is_nested;
    }
    if (!has_nested) {
        return g_strdup(sql);
    }
    g_autofree char *query = without_ending(sql);
    return vv_template_render(vv_postgres_dialect.name,
                              SQL(engine, nested_as_json, VV_SQL("query", query)), scope, error);
}

/* `sql`, or a query around it that gives its arrays and records as JSON. Fails unless `shape`, its
 * description, is that of a query. */
static char *runnable(VvPg *pg, const char *sql, const PGresult *shape, VarveError *error) {
    if (PQnfields(shape) == 0) { /* such as COMMIT, SET and COPY */
        refuse_statement(error);
        return NULL;
    }
    if (PQnparams(shape) > 0) {
        vv_fail(error, VARVE_USAGE, "the query has a parameter, which nothing fills");
        return NULL;
    }
    return with_json(pg, sql, shape, error);
}

static PGresult *describe_behind_fence(Stream *stream, const char *sql, VarveError *error) {
    return vv_pg_raise_fence(stream->pg, &stream->fence, error) ? describe(stream->pg, sql, error)
                                                                : NULL;
}

/* A query that had to wait for a writer starts again, after that writer's commit. */
static PGresult *describe_afresh(Stream *stream, const char *sql, VarveError *error) {
    VvPg *pg = stream->pg;
    g_autoptr(PGresult) shape = describe_behind_fence(stream, sql, error);
    bool is_outdated = false;
    if (shape == NULL || (pg->is_reader && !pg->has_begun &&
                          !vv_pg_ask(pg, SQL(engine, is_outdated), &is_outdated, error))) {
        return NULL;
    }
    if (!is_outdated) {
        return g_steal_pointer(&shape);
    }
    vv_pg_drop_fence(stream->pg, &stream->fence);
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
    Stream *stream = NULL;
    g_autoptr(VarveRows) rows = new_rows(pg, &stream);
    g_autoptr(PGresult) shape = describe_afresh(stream, text, error);
    g_autofree char *query = shape != NULL ? runnable(pg, text, shape, error) : NULL;
    return query != NULL && start(stream, rows, query, shape, error) ? g_steal_pointer(&rows)
                                                                     : NULL;
}
