#include "read/database/extract.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/connection.h"
#include "read/database/driver.h"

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

static VvOk fetch_into(VvExtract *extract, const VvTable *table, VvWatermark from,
                       VvMonitor *monitor, VarveError *error) {
    const VvQuerySource *source = &table->source;
    bool is_url = source->url != NULL;
    g_autofree char *connection = vv_connection_expand(is_url ? source->url : source->odbc, error);
    if (connection == NULL) {
        return false;
    }
    if (is_url && !vv_connection_is_url(connection)) {
        vv_fail(error, VARVE_USAGE, "its url must start with postgresql://");
        return vv_hint(error, "for any other database, give odbc: and a connection string");
    }
    g_autoptr(VvSpool) spool = vv_spool_new(source->watermark, monitor, error);
    if (spool == NULL) {
        return false;
    }
    VvFetch fetch = {connection, source->query, table, from, spool, monitor, error};
    return (is_url ? vv_postgresql_fetch(&fetch) : vv_odbc_fetch(&fetch)) &&
           vv_spool_finish(spool, extract);
}

VvExtract *vv_extract_new(const char *name) {
    VvExtract *extract = g_new0(VvExtract, 1);
    extract->descriptor = -1;
    extract->name = g_strdup(name);
    return extract;
}

VvExtract *vv_extract_run(const VvTable *table, VvWatermark from, VvMonitor *monitor,
                          VarveError *error) {
    const VvQuerySource *source = &table->source;
    g_autofree char *name = g_strdup_printf("the source of %s", table->name);
    g_autoptr(VvExtract) extract = vv_extract_new(name);
    extract->label = vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    if (!fetch_into(extract, table, from, monitor, error)) {
        vv_error_prefix(error, "%s", extract->name);
        return NULL;
    }
    return g_steal_pointer(&extract);
}

void vv_extract_free(VvExtract *extract) {
    if (extract == NULL) {
        return;
    }
    if (extract->descriptor >= 0) {
        close(extract->descriptor);
    }
    g_free(extract->name);
    g_free(extract->label);
    g_free(extract->highest.column);
    g_free(extract->highest.value);
    g_free(extract);
}

VvSource *vv_extract_source(const VvExtract *extract, VarveError *error) {
    VvSource *source = g_new0(VvSource, 1);
    source->name = g_strdup(extract->name);
    source->is_query_result = true;
    source->descriptor = fcntl(extract->descriptor, F_DUPFD_CLOEXEC, 0);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) {
        vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", source->name, g_strerror(errno));
        vv_source_close(source);
        return NULL;
    }
    source->size = status.st_size;
    source->modified = status.st_mtim;
    return source;
}
