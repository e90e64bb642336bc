#include "source/database/driver.h"

#include "base/connection.h"

char *vv_query_unended(const char *query) {
    size_t length = strlen(query);
    while (length > 0 && strchr("; \t\r\n", query[length - 1]) != NULL) {
        length--;
    }
    return g_strndup(query, length);
}

VvScope *vv_fetch_column(VvScope *scope, const char *list, const char *name, const char *quote) {
    g_autoptr(GString) quoted = g_string_new(name);
    if (quote[0] != '\0') {
        g_autofree char *doubled = g_strconcat(quote, quote, NULL);
        g_string_replace(quoted, quote, doubled, 0);
    }
    VvScope *item = vv_scope_item(scope, list);
    vv_scope_sql(item, "column", g_string_append(g_string_prepend(quoted, quote), quote)->str);
    return item;
}

VvScope *vv_fetch_scope(const VvFetch *fetch, const char *quote, const char *parameter) {
    g_autofree char *query = vv_query_unended(fetch->query);
    VvScope *scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "query", query);
    vv_scope_sql(scope, "parameter", parameter);
    vv_scope_list(scope, "columns");
    vv_scope_list(scope, "watermark");
    if (fetch->from.value != NULL) {
        vv_fetch_column(scope, "watermark", fetch->from.column, quote);
    }
    return scope;
}

char *vv_fetch_statement(const VvFetch *fetch, const char *dialect, const VvScope *scope,
                         bool is_subquery) {
    return is_subquery ? vv_template_render(dialect, SQL(source, select), scope, fetch->error)
                       : vv_query_unended(fetch->query);
}

bool vv_fetch_fail(const VvFetch *fetch, VvFetchStage stage, const char *cause) {
    static const char *const WHAT[] = {"cannot connect", "the query failed",
                                       "the result broke off"};
    static const char *const HINTS[] = {
        "check that the server runs, and the address, user and password in the table's source",
        "check the source's query: one statement that only reads",
        "nothing was loaded; run the command again once the cause is gone"};
    g_autofree char *scrubbed = vv_connection_scrub(fetch->connection, cause);
    g_autofree char *valid = g_utf8_make_valid(scrubbed, -1);
    vv_fail(fetch->error, VARVE_FAILURE, "%s: %s", WHAT[stage], g_strstrip(valid));
    return vv_hint(fetch->error, "%s", HINTS[stage]);
}
