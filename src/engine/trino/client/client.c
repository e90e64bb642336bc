#include "engine/trino/client/client.h"

#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "engine/trino/client/http.h"
#include "engine/trino/client/values.h"

/* A statement, from its POST to its last page. */
typedef struct {
    VvTrino *trino;
    char *next_uri; /* NULL once it has ended */
    json_t *columns;
    json_t *data; /* the latest rows that came */
    size_t row;   /* the next of those to hand out */
    int64_t affected;
    bool is_update;
    bool has_failed;
    GString *texts; /* the current row's cells, each with its NUL */
} Statement;

static VvTrino *client_for(VvTrinoAddress *address, VvMonitor *monitor, VarveError *error) {
    VvTrinoHttp *http = vv_trino_http_new(address, error);
    if (http == NULL) {
        return NULL;
    }
    VvTrino *trino = g_new0(VvTrino, 1);
    trino->catalog = address->catalog;
    trino->monitor = monitor;
    trino->source = "varve";
    trino->address = vv_trino_address_ref(address);
    trino->http = http;
    return trino;
}

VvTrino *vv_trino_open(const char *url, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvTrinoAddress) address = vv_trino_address_read(url, error);
    return address != NULL ? client_for(address, monitor, error) : NULL;
}

VvTrino *vv_trino_twin(const VvTrino *trino, VarveError *error) {
    return client_for(trino->address, NULL, error);
}

void vv_trino_close(VvTrino *trino) {
    if (trino != NULL) {
        vv_trino_http_free(trino->http);
        vv_trino_address_unref(trino->address);
        g_free(trino);
    }
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static bool fail_as_told(VvTrino *trino, const json_t *problem, VarveError *error) {
    g_strlcpy(trino->failure, text_in(problem, "errorName"), sizeof trino->failure);
    vv_fail(error, VARVE_FAILURE, "Trino: %s", text_in(problem, "message"));
    if (g_str_equal(trino->failure, "CATALOG_NOT_FOUND")) {
        vv_hint(error, "check the catalog's name; SHOW CATALOGS in Trino lists them");
    } else if (g_str_equal(trino->failure, "SERVER_STARTING_UP")) {
        vv_hint(error, "run the command again once the cluster has started");
    }
    return false;
}

/* Releases the page, which is NULL after a failed request. */
static VvOk take_page(Statement *statement, json_t *page, VarveError *error) {
    if (page == NULL) {
        return false;
    }
    VvTrino *trino = statement->trino;
    g_strlcpy(trino->query_id, text_in(page, "id"), sizeof trino->query_id);
    g_free(statement->next_uri);
    statement->next_uri = g_strdup(json_string_value(json_object_get(page, "nextUri")));
    if (statement->columns == NULL) {
        statement->columns = json_incref(json_object_get(page, "columns"));
    }
    if (json_array_size(json_object_get(page, "data")) > 0) {
        json_decref(statement->data);
        statement->data = json_incref(json_object_get(page, "data"));
        statement->row = 0;
    }
    statement->is_update |= json_is_string(json_object_get(page, "updateType"));
    if (json_is_integer(json_object_get(page, "updateCount"))) {
        statement->affected = json_integer_value(json_object_get(page, "updateCount"));
    }
    const json_t *problem = json_object_get(page, "error");
    bool succeeded = !json_is_object(problem) || fail_as_told(trino, problem, error);
    json_decref(page);
    return succeeded;
}

static VvOk advance(Statement *statement, VarveError *error) {
    json_t *page = vv_trino_http_get(statement->trino, statement->next_uri, error);
    statement->has_failed = !take_page(statement, page, error);
    return !statement->has_failed;
}

static void statement_free(void *source) {
    Statement *statement = source;
    if (statement->next_uri != NULL) {
        vv_trino_http_cancel(statement->trino, statement->next_uri);
    }
    json_decref(statement->columns);
    json_decref(statement->data);
    g_string_free(statement->texts, TRUE);
    g_free(statement->next_uri);
    g_free(statement);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statement, statement_free)

/* Trino takes no semicolon after a statement. */
static char *without_ending(const char *sql) {
    size_t length = strlen(sql);
    while (length > 0 && (sql[length - 1] == ';' || g_ascii_isspace(sql[length - 1]))) {
        length--;
    }
    return g_strndup(sql, length);
}

static Statement *start(VvTrino *trino, const char *sql, VarveError *error) {
    trino->failure[0] = trino->query_id[0] = '\0';
    if (!g_utf8_validate(sql, -1, NULL)) {
        vv_fail(error, VARVE_USAGE, "the query is not valid UTF-8");
        return NULL;
    }
    g_autoptr(Statement) statement = g_new0(Statement, 1);
    statement->trino = trino;
    statement->texts = g_string_new("");
    g_autofree char *text = without_ending(sql);
    return take_page(statement, vv_trino_http_post(trino, text, error), error)
               ? g_steal_pointer(&statement)
               : NULL;
}

VvOk vv_trino_run(VvTrino *trino, const char *sql, int64_t *affected, VarveError *error) {
    g_autoptr(Statement) statement = start(trino, sql, error);
    bool succeeded = statement != NULL;
    while (succeeded && statement->next_uri != NULL) {
        succeeded = advance(statement, error);
    }
    if (succeeded && affected != NULL) {
        *affected = statement->affected;
    }
    return succeeded;
}

static const json_t *signature_of(const Statement *statement, size_t column) {
    return json_object_get(json_array_get(statement->columns, column), "typeSignature");
}

static bool has_row(const Statement *statement) {
    return statement->row < json_array_size(statement->data);
}

static void fill_cells(Statement *statement, const json_t *row, VvCell *cells) {
    size_t width = json_array_size(statement->columns);
    GString *texts = g_string_truncate(statement->texts, 0);
    for (size_t i = 0; i < width; i++) {
        size_t before = texts->len;
        if (!json_is_null(json_array_get(row, i))) {
            vv_trino_append_value(texts, signature_of(statement, i), json_array_get(row, i));
        }
        cells[i].length = texts->len - before;
        g_string_append_c(texts, '\0');
    }
    const char *text = texts->str;
    for (size_t i = 0; i < width; i++) {
        cells[i].text = json_is_null(json_array_get(row, i)) ? NULL : text;
        text += cells[i].length + 1;
    }
}

static VvOk next_row(void *source, VvCell *cells, VarveError *error) {
    Statement *statement = source;
    if (statement->has_failed) {
        return vv_fail(error, VARVE_FAILURE, "the query has failed");
    }
    while (!has_row(statement)) {
        if (statement->next_uri == NULL || !advance(statement, error)) {
            return false;
        }
    }
    fill_cells(statement, json_array_get(statement->data, statement->row++), cells);
    return true;
}

VarveRows *vv_trino_fetch(VvTrino *trino, const char *sql, VarveError *error) {
    static const VvRowSource methods = {.next = next_row, .free = statement_free};
    g_autoptr(Statement) statement = start(trino, sql, error);
    if (statement == NULL) {
        return NULL;
    }
    while (statement->next_uri != NULL && (statement->is_update || !has_row(statement))) {
        if (!advance(statement, error)) {
            return NULL;
        }
    }
    VarveRows *rows = vv_rows_new(&methods, statement);
    for (size_t i = 0; i < json_array_size(statement->columns); i++) {
        vv_rows_add_column(rows, text_in(json_array_get(statement->columns, i), "name"),
                           vv_trino_type(signature_of(statement, i)));
    }
    statement = NULL;
    return rows;
}

VvOk vv_trino_run_template(VvTrino *trino, VvStatement statement, const VvScope *scope,
                           int64_t *affected, VarveError *error) {
    g_autofree char *sql = vv_template_render(vv_trino_dialect.name, statement, scope, error);
    return sql != NULL && vv_trino_run(trino, sql, affected, error);
}

VarveRows *vv_trino_fetch_template(VvTrino *trino, VvStatement statement, const VvScope *scope,
                                   VarveError *error) {
    g_autofree char *sql = vv_template_render(vv_trino_dialect.name, statement, scope, error);
    return sql != NULL ? vv_rows_detach(vv_trino_fetch(trino, sql, error), error) : NULL;
}

VvOk vv_trino_create_schema_in(VvTrino *trino, const char *catalog, const char *name,
                               VarveError *error) {
    const char *root = trino->address->location;
    /* Not every character of a name is safe in a URI, and a file system may or may not decode an
     * escape. Two schemas may share a folder, since each table's has a random name. */
    g_autofree char *folder =
        g_strcanon(g_ascii_strdown(name, -1), G_CSET_a_2_z G_CSET_DIGITS "_-", '_');
    g_autofree char *location =
        root != NULL ? g_strconcat(root, g_str_has_suffix(root, "/") ? "" : "/", folder, NULL)
                     : NULL;
    const VvStatement create =
        SQL(engine, create_schema, VV_NAME("catalog", catalog), VV_NAME("schema", name),
            VV_FLAG("has_location", root != NULL), VV_TEXT("location", location));
    if (vv_trino_run_template(trino, create, NULL, NULL, error)) {
        return true;
    }
    return root != NULL && trino->failure[0] != '\0' && error->hint[0] == '\0' &&
           vv_hint(error, "check that the catalog %s can write at the URL's `location`", catalog);
}

VvOk vv_trino_create_schema(VvTrino *trino, const char *name, VarveError *error) {
    return vv_trino_create_schema_in(trino, trino->catalog, name, error);
}

/* Trino takes one statement at a time, and its grammar has no write inside a query, so the first
 * words decide. */
static bool is_query(const char *sql) {
    static const char *const OPENINGS[] = {"(",      "SELECT", "WITH", "TABLE",
                                           "VALUES", "SHOW",   "DESC", "DESCRIBE"};
    /* EXPLAIN ANALYZE runs what follows it. */
    if (vv_sql_take(&sql, "EXPLAIN", VV_SYNTAX_STANDARD) &&
        vv_sql_take(&sql, "ANALYZE", VV_SYNTAX_STANDARD)) {
        vv_sql_take(&sql, "VERBOSE", VV_SYNTAX_STANDARD);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++) {
        if (vv_sql_take(&sql, OPENINGS[i], VV_SYNTAX_STANDARD)) {
            return true;
        }
    }
    return false;
}

VarveRows *vv_trino_fetch_untrusted(VvTrino *trino, const char *sql, VarveError *error) {
    if (!is_query(sql)) {
        vv_fail(error, VARVE_USAGE, "a query must be one statement that only reads");
        vv_hint(error, "use SELECT, DESCRIBE or EXPLAIN; history changes through `load`");
        return NULL;
    }
    VarveRows *rows = vv_trino_fetch(trino, sql, error);
    /* What Trino cannot parse or bind, it reports with a position. */
    if (rows == NULL && g_str_has_prefix(error->message, "Trino: line ")) {
        error->status = VARVE_USAGE;
    }
    return rows;
}
