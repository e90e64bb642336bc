#include "source/database/driver.h"

#include "base/connection.h"

char *vv_query_unended(const char *query) {
    size_t length = strlen(query);
    while (length > 0 && strchr("; \t\r\n", query[length - 1]) != NULL) {
        length--;
    }
    return g_strndup(query, length);
}

char *vv_client_render(const VvClient *client, VvStatement statement, const VvScope *scope,
                       VarveError *error) {
    static const char *const DIALECTS[] = {
        [VV_OTHER_PRODUCT] = "odbc", [VV_MYSQL] = "mysql", [VV_POSTGRESQL] = "postgres"};
    return vv_template_render(DIALECTS[client->product], statement, scope, error);
}

GPtrArray *vv_client_ask(VvClient *client, VvStatement statement, const VvScope *scope,
                         VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    g_autofree char *text = vv_client_render(client, statement, scope, error);
    g_autoptr(GPtrArray) rows = vv_answer_new();
    if (text == NULL || !vv_may_continue(client->monitor, error) ||
        !client->driver->ask(client, text, rows, error)) {
        return NULL;
    }
    vv_trace(client->monitor, started, statement.name, text);
    return g_steal_pointer(&rows);
}

VvOk vv_client_run(VvClient *client, VvStatement statement, const VvScope *scope,
                   VarveError *error) {
    g_autoptr(GPtrArray) rows = vv_client_ask(client, statement, scope, error);
    return rows != NULL;
}

GPtrArray *vv_answer_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void vv_client_name(const VvClient *client, VvScope *scope, const char *key, const char *name) {
    const char *quote = client->quote;
    g_autoptr(GString) quoted = g_string_new(name);
    if (quote[0] != '\0') {
        g_autofree char *doubled = g_strconcat(quote, quote, NULL);
        g_string_replace(quoted, quote, doubled, 0);
    }
    vv_scope_sql(scope, key, g_string_append(g_string_prepend(quoted, quote), quote)->str);
}

bool vv_client_fail(VvClient *client, VvFetchStage stage, const char *cause, VarveError *error) {
    static const char *const WHAT[] = {"cannot connect", "the query failed",
                                       "the result broke off"};
    static const char *const HINTS[] = {
        "check that the server runs, and the address, user and password of the source",
        "check the source's query: one statement that only reads",
        "nothing was loaded; run the command again once the cause is gone"};
    client->failed_stage = stage;
    if (!vv_may_continue(client->monitor, error)) {
        client->failed_stage = VV_READING;
        return false;
    }
    g_autofree char *scrubbed = vv_connection_scrub(client->connection, cause);
    g_autofree char *valid = g_utf8_make_valid(scrubbed, -1);
    vv_fail(error, VARVE_FAILURE, "%s: %s", WHAT[stage], g_strstrip(valid));
    return vv_hint(error, "%s", HINTS[stage]);
}

VvScope *vv_fetch_scope(const VvFetch *fetch, const char *parameter) {
    VvScope *scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", fetch->query);
    vv_scope_sql(scope, "parameter", parameter);
    vv_scope_flag(scope, "has_value", fetch->from.value != NULL);
    vv_scope_flag(scope, "is_strict", fetch->table != NULL && vv_table_appends(fetch->table));
    vv_scope_list(scope, "columns");
    vv_scope_list(scope, "watermark");
    if (fetch->from.column != NULL) {
        vv_client_name(fetch->client, vv_scope_item(scope, "watermark"), "column",
                       fetch->from.column);
    }
    return scope;
}

char *vv_fetch_statement(const VvFetch *fetch, const VvScope *scope, bool is_subquery) {
    return is_subquery ? vv_client_render(fetch->client, SQL(source, select), scope, fetch->error)
                       : g_strdup(fetch->query);
}
