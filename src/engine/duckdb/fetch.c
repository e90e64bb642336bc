/* Streams a query's result, as rows of text or in chunks. A user's SQL gets through only if it is
 * one query. */
#include "engine/duckdb/connection.h"

enum { WIDEST_DECIMAL = 38 };

typedef struct {
    VvDuck *duck;
    uint64_t statement;
    duckdb_prepared_statement prepared;
    duckdb_result result;
    duckdb_data_chunk chunk;
    idx_t row, chunk_size, width;
    VvVector *vectors;
    GString **texts;
    GString *buffer;
    bool is_finished;
} Stream;

/* How a column reaches the caller. */
typedef struct {
    VvType type;
    const char *cast; /* for a type that values.c cannot print */
} Delivery;

static VarveType string_kind(duckdb_logical_type logical) {
    char *alias = duckdb_logical_type_get_alias(logical);
    bool is_json = g_strcmp0(alias, "JSON") == 0;
    duckdb_free(alias);
    return is_json ? VARVE_JSON : VARVE_TEXT;
}

static Delivery delivery_of(duckdb_logical_type logical) {
    static const struct {
        duckdb_type id;
        Delivery delivery;
    } known[] = {
        {DUCKDB_TYPE_BIGINT, {{.kind = VARVE_INTEGER}, NULL}},
        {DUCKDB_TYPE_INTEGER, {{.kind = VARVE_INTEGER}, NULL}},
        {DUCKDB_TYPE_SMALLINT, {{.kind = VARVE_INTEGER}, NULL}},
        {DUCKDB_TYPE_TINYINT, {{.kind = VARVE_INTEGER}, NULL}},
        {DUCKDB_TYPE_UINTEGER, {{.kind = VARVE_INTEGER}, "BIGINT"}},
        {DUCKDB_TYPE_USMALLINT, {{.kind = VARVE_INTEGER}, "BIGINT"}},
        {DUCKDB_TYPE_UTINYINT, {{.kind = VARVE_INTEGER}, "BIGINT"}},
        {DUCKDB_TYPE_HUGEINT, {{VARVE_DECIMAL, WIDEST_DECIMAL, 0}, NULL}},
        {DUCKDB_TYPE_UBIGINT, {{VARVE_DECIMAL, WIDEST_DECIMAL, 0}, "HUGEINT"}},
        {DUCKDB_TYPE_UHUGEINT, {{VARVE_DECIMAL, WIDEST_DECIMAL, 0}, "VARCHAR"}},
        {DUCKDB_TYPE_DOUBLE, {{.kind = VARVE_DOUBLE}, NULL}},
        {DUCKDB_TYPE_FLOAT, {{.kind = VARVE_DOUBLE}, "VARCHAR"}},
        {DUCKDB_TYPE_BOOLEAN, {{.kind = VARVE_BOOLEAN}, NULL}},
        {DUCKDB_TYPE_BLOB, {{.kind = VARVE_BINARY}, NULL}},
        {DUCKDB_TYPE_UUID, {{.kind = VARVE_UUID}, NULL}},
        {DUCKDB_TYPE_DATE, {{.kind = VARVE_DATE}, NULL}},
        {DUCKDB_TYPE_TIMESTAMP, {{.kind = VARVE_TIMESTAMP}, NULL}},
        {DUCKDB_TYPE_TIMESTAMP_TZ, {{.kind = VARVE_TIMESTAMP}, NULL}},
        {DUCKDB_TYPE_TIMESTAMP_S, {{.kind = VARVE_TIMESTAMP}, "TIMESTAMP"}},
        {DUCKDB_TYPE_TIMESTAMP_MS, {{.kind = VARVE_TIMESTAMP}, "TIMESTAMP"}},
        {DUCKDB_TYPE_LIST, {{.kind = VARVE_JSON}, "JSON"}},
        {DUCKDB_TYPE_ARRAY, {{.kind = VARVE_JSON}, "JSON"}},
        {DUCKDB_TYPE_STRUCT, {{.kind = VARVE_JSON}, "JSON"}},
        {DUCKDB_TYPE_MAP, {{.kind = VARVE_JSON}, "JSON"}},
    };
    duckdb_type id = duckdb_get_type_id(logical);
    if (id == DUCKDB_TYPE_VARCHAR) {
        return (Delivery){{.kind = string_kind(logical)}, NULL};
    }
    if (id == DUCKDB_TYPE_DECIMAL) {
        return (Delivery){
            {VARVE_DECIMAL, duckdb_decimal_width(logical), duckdb_decimal_scale(logical)}, NULL};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].id == id) {
            return known[i].delivery;
        }
    }
    return (Delivery){{.kind = VARVE_TEXT}, "VARCHAR"};
}

static VvOk next_chunk(Stream *stream, VarveError *error) {
    if (stream->is_finished || !vv_may_continue(stream->duck->monitor, error)) {
        return false;
    }
    if (stream->statement != stream->duck->statements) {
        return vv_fail(error, VARVE_FAILURE, "another statement ran before the rows were read");
    }
    duckdb_destroy_data_chunk(&stream->chunk);
    stream->chunk = duckdb_fetch_chunk(stream->result);
    if (stream->chunk == NULL) {
        const char *problem = duckdb_result_error(&stream->result);
        stream->is_finished = problem == NULL;
        return problem != NULL && vv_duck_fail(stream->duck->monitor, problem, error);
    }
    stream->row = 0;
    stream->chunk_size = duckdb_data_chunk_get_size(stream->chunk);
    for (idx_t i = 0; i < stream->width; i++) {
        stream->vectors[i] = vv_vector_open(duckdb_data_chunk_get_vector(stream->chunk, i));
    }
    return true;
}

static VvOk find_rows(Stream *stream, VarveError *error) {
    while (stream->row == stream->chunk_size) {
        if (!next_chunk(stream, error)) {
            return false;
        }
    }
    return true;
}

static VvOk stream_next(void *source, VvCell *cells, VarveError *error) {
    Stream *stream = source;
    if (!find_rows(stream, error)) {
        return false;
    }
    for (idx_t i = 0; i < stream->width; i++) {
        const VvVector *vector = &stream->vectors[i];
        cells[i] = (VvCell){NULL, 0};
        if (!vv_vector_is_null(vector, stream->row)) {
            VvCell cell = vv_vector_text(vector, stream->row, VV_FOR_PEOPLE, stream->buffer);
            g_string_truncate(stream->texts[i], 0);
            g_string_append_len(stream->texts[i], cell.text, (gssize)cell.length);
            cells[i] = (VvCell){stream->texts[i]->str, cell.length};
        }
    }
    stream->row++;
    return true;
}

static VvOk stream_next_chunk(void *source, VvChunk *chunk, VarveError *error) {
    Stream *stream = source;
    if (!find_rows(stream, error)) {
        return false;
    }
    *chunk = (VvChunk){stream->row, stream->chunk_size - stream->row, stream->vectors};
    stream->row = stream->chunk_size;
    return true;
}

void vv_duck_end_tasks(duckdb_connection connection) {
    VarveError ignored = {0};
    g_autofree char *sql =
        vv_template_render(vv_duckdb_dialect.name, SQL(engine, probe), NULL, &ignored);
    duckdb_prepared_statement next = NULL;
    duckdb_prepare(connection, sql, &next);
    duckdb_destroy_prepare(&next);
}

static void stream_free(void *source) {
    Stream *stream = source;
    if (!stream->is_finished && stream->statement == stream->duck->statements) {
        vv_duck_end_tasks(stream->duck->connection);
    }
    duckdb_destroy_data_chunk(&stream->chunk);
    duckdb_destroy_result(&stream->result);
    duckdb_destroy_prepare(&stream->prepared);
    for (idx_t i = 0; i < stream->width; i++) {
        g_string_free(stream->texts[i], TRUE);
    }
    g_string_free(stream->buffer, TRUE);
    g_free(stream->texts);
    g_free(stream->vectors);
    g_free(stream);
}

static VvOk prepare(Stream *stream, const char *sql, VarveError *error) {
    duckdb_destroy_prepare(&stream->prepared);
    stream->statement = ++stream->duck->statements;
    if (duckdb_prepare(stream->duck->connection, sql, &stream->prepared) != DuckDBSuccess) {
        return vv_duck_fail(stream->duck->monitor, duckdb_prepare_error(stream->prepared), error);
    }
    return duckdb_nparams(stream->prepared) == 0 ||
           vv_fail(error, VARVE_USAGE, "the query has a parameter, which nothing fills");
}

/* Declares the columns to `rows` and to engine/cast_columns. True if any needs a cast. */
static bool declare_columns(Stream *stream, VarveRows *rows, VvScope *scope) {
    bool needs_casts = false;
    stream->width = duckdb_prepared_statement_column_count(stream->prepared);
    stream->vectors = g_new0(VvVector, stream->width);
    stream->texts = g_new0(GString *, stream->width);
    for (idx_t i = 0; i < stream->width; i++) {
        const char *name = duckdb_prepared_statement_column_name(stream->prepared, i);
        duckdb_logical_type logical =
            duckdb_prepared_statement_column_logical_type(stream->prepared, i);
        Delivery delivery = delivery_of(logical);
        vv_rows_add_column(rows, name, delivery.type);
        duckdb_destroy_logical_type(&logical);
        duckdb_free((void *)name);
        stream->texts[i] = g_string_new("");
        if (delivery.type.kind != VARVE_TEXT && g_strcmp0(delivery.cast, "VARCHAR") == 0) {
            vv_rows_deny_chunks(rows);
        }

        g_autofree char *alias = g_strdup_printf("column%" G_GUINT64_FORMAT, i);
        VvScope *item = vv_scope_item(scope, "columns");
        vv_scope_name(item, "column", alias);
        vv_scope_flag(item, "is_kept", delivery.cast == NULL);
        if (delivery.cast != NULL) {
            vv_scope_sql(item, "type", delivery.cast);
            needs_casts = true;
        }
    }
    return needs_casts;
}

/* DuckDB may bind a statement again when it runs, and a file that it reads may have changed. */
static VvOk check_result(Stream *stream, VarveError *error) {
    bool is_printable = duckdb_column_count(&stream->result) == stream->width;
    for (idx_t i = 0; is_printable && i < stream->width; i++) {
        is_printable = vv_vector_prints(duckdb_column_type(&stream->result, i));
    }
    return is_printable || vv_fail(error, VARVE_FAILURE, "the query's columns changed as it ran");
}

VarveRows *vv_duck_fetch(VvDuck *duck, const char *sql, VarveError *error) {
    static const VvRowSource methods = {stream_next, stream_free, stream_next_chunk};
    Stream *stream = g_new0(Stream, 1);
    stream->duck = duck;
    stream->buffer = g_string_new("");
    g_autoptr(VarveRows) rows = vv_rows_new(&methods, stream);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    if (!prepare(stream, sql, error)) {
        return NULL;
    }
    if (declare_columns(stream, rows, scope)) {
        g_autofree char *cast = vv_template_render(
            vv_duckdb_dialect.name, SQL(engine, cast_columns, VV_TEXT("query", sql)), scope, error);
        if (cast == NULL || !prepare(stream, cast, error)) {
            return NULL;
        }
    }
    if (duckdb_execute_prepared_streaming(stream->prepared, &stream->result) != DuckDBSuccess) {
        vv_duck_fail(duck->monitor, duckdb_result_error(&stream->result), error);
        return NULL;
    }
    return check_result(stream, error) ? g_steal_pointer(&rows) : NULL;
}

VarveRows *vv_duck_template_row(VvDuck *duck, VvStatement query, VarveError *error) {
    g_autofree char *sql = vv_template_render(vv_duckdb_dialect.name, query, NULL, error);
    g_autoptr(VarveRows) rows =
        sql == NULL ? NULL : vv_rows_detach(vv_duck_fetch(duck, sql, error), error);
    return rows != NULL && varve_rows_next(rows, error) ? g_steal_pointer(&rows) : NULL;
}

enum { PROBLEM_KIND, PROBLEM, STATEMENT_COUNT };

/* EXPLAIN ANALYZE runs what follows it, so that is the part to check. */
static char *without_explain(const char *sql) {
    g_autoptr(GRegex) explain = g_regex_new("^\\s*EXPLAIN\\s+(ANALY[SZ]E\\s+)?(?=[a-z])",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(explain, sql, -1, 0, "", 0, NULL);
}

static VvOk check_is_query(VvDuck *duck, const char *sql, VarveError *error) {
    if (!g_utf8_validate(sql, -1, NULL)) {
        return vv_fail(error, VARVE_USAGE, "the query is not valid UTF-8");
    }
    g_autofree char *query = without_explain(sql);
    g_autoptr(VarveRows) parsed =
        vv_duck_template_row(duck, SQL(engine, parse_query, VV_TEXT("query", query)), error);
    if (parsed == NULL) {
        return false;
    }
    const char *problem_kind = varve_rows_text(parsed, PROBLEM_KIND, NULL);
    if (g_strcmp0(problem_kind, "parser") == 0) {
        return vv_fail(error, VARVE_USAGE, "cannot read the query: %s",
                       varve_rows_text(parsed, PROBLEM, NULL));
    }
    if (problem_kind != NULL || vv_rows_int(parsed, STATEMENT_COUNT) != 1) {
        vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
        return vv_hint(error, "use SELECT, DESCRIBE or EXPLAIN; history changes through `load`");
    }
    return true;
}

VarveRows *vv_duck_fetch_untrusted(VvDuck *duck, const char *sql, VarveError *error) {
    if (!check_is_query(duck, sql, error)) {
        return NULL;
    }
    VarveRows *rows = vv_duck_fetch(duck, sql, error);
    if (rows == NULL && (g_str_has_prefix(error->message, "Binder Error") ||
                         g_str_has_prefix(error->message, "Catalog Error") ||
                         g_str_has_prefix(error->message, "Parser Error"))) {
        error->status = VARVE_USAGE;
    }
    return rows;
}
