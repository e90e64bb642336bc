/* Chooses the driver for a table's source, and holds its result. */
#include <unistd.h>

#include "base/connection.h"
#include "source/database/driver.h"

static VvOk fetch_into(VvExtract *extract, const VvTable *table, VvWatermark from,
                       const VvFileLayout *reading, VvMonitor *monitor, VarveError *error) {
    const VvTableSource *source = &table->source;
    bool is_url = source->url != NULL;
    g_autofree char *connection = vv_connection_expand(is_url ? source->url : source->odbc, error);
    if (connection == NULL) {
        return false;
    }
    if (is_url && !vv_connection_is_url(connection)) {
        vv_fail(error, VARVE_USAGE, "its url must start with postgresql://");
        return vv_hint(error, "for any other database, give odbc: and a connection string");
    }
    const VvColumn *column =
        source->watermark != NULL ? vv_table_column(table, source->watermark) : NULL;
    g_autoptr(VvSpool) spool =
        vv_spool_new(source->watermark, vv_file_layout_nulls(reading, column), monitor, error);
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

VvExtract *vv_extract_run(const VvTable *table, VvWatermark from, VvOptions read,
                          VvMonitor *monitor, VarveError *error) {
    const VvTableSource *source = &table->source;
    g_autofree char *name = g_strdup_printf("the source of %s", table->name);
    g_autoptr(VvExtract) extract = vv_extract_new(name);
    extract->label = vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    g_autoptr(VvFileLayout) reading = vv_file_layout_new(read, error);
    if (reading == NULL || !fetch_into(extract, table, from, reading, monitor, error)) {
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

VvOk vv_extract_add_to(const VvExtract *extract, GPtrArray *files, VvMonitor *monitor,
                       VarveError *error) {
    VvSource *source = vv_source_of(extract->descriptor, extract->name, monitor, error);
    if (source == NULL) {
        return false;
    }
    source->is_query_result = true;
    return vv_files_add_result(files, source, error);
}
