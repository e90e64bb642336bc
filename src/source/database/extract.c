/* Reads one query into an extract, from the table's watermark on. */
#include "source/database/extract.h"

#include <unistd.h>

#include "base/connection.h"
#include "base/text.h"

static VvOk spool_into(VvExtract *extract, VvFetch fetch, const GPtrArray *nulls) {
    const gint64 started = g_get_monotonic_time();
    VvMonitor *monitor = fetch.client->monitor;
    g_autoptr(VvSpool) spool =
        vv_spool_new(fetch.table, fetch.from.column, nulls, monitor, fetch.error);
    fetch.spool = spool;
    if (spool == NULL || !vv_may_continue(monitor, fetch.error) ||
        !fetch.client->driver->fetch(&fetch)) {
        if (fetch.error->status == VARVE_USAGE) {
            fetch.client->failed_stage = VV_ASKING; /* it has no columns */
        }
        return false;
    }
    vv_trace(monitor, started, "source/select", fetch.query);
    return vv_spool_finish(spool, extract);
}

static VvOk spool_no_rows(VvExtract *extract, VvFetch fetch) {
    g_autofree char *empty = vv_client_render(
        fetch.client, SQL(source, no_rows, VV_SQL("query", fetch.query)), NULL, fetch.error);
    fetch.query = empty;
    return empty != NULL && spool_into(extract, fetch, NULL);
}

VvOk vv_extract_describe(VvExtract *extract, VvClient *client, const char *query,
                         VarveError *error) {
    return spool_no_rows(extract, (VvFetch){.client = client, .query = query, .error = error});
}

/* Whether the database takes the highest value back as a parameter, as the next load will give it.
 */
static VvOk rehearse_next(const VvExtract *extract, VvFetch fetch) {
    g_autoptr(VvExtract) empty = vv_extract_new(extract->name);
    fetch.from = extract->highest;
    return fetch.from.value == NULL || spool_no_rows(empty, fetch);
}

static const VvResultField *need_watermark(const VvClient *client, const GArray *fields,
                                           const char *watermark, VarveError *error) {
    for (guint i = 0; i < fields->len; i++) {
        if (vv_name_equal(g_array_index(fields, VvResultField, i).name, watermark)) {
            return &g_array_index(fields, VvResultField, i);
        }
    }
    g_autofree char *shown = vv_excerpt(watermark, -1);
    if (client->use == VV_FOR_QUERY) {
        vv_fail(error, VARVE_USAGE, "the query does not return the watermark %s", shown);
        vv_hint(error, "add that column to the query, or correct `watermark`");
    } else {
        vv_fail(error, VARVE_USAGE, "it has no column for the watermark %s", shown);
        vv_hint(error, "correct the table's `watermark`");
    }
    return NULL;
}

/* The first load takes the same steps as the later ones, so that what would fail then fails now. */
static VvOk fetch_since(VvExtract *extract, VvFetch fetch, const VvFileLayout *reading) {
    const VvTable *table = fetch.table;
    g_autoptr(VvExtract) shape = vv_extract_new(extract->name);
    if (!vv_extract_describe(shape, fetch.client, fetch.query, fetch.error)) {
        return false;
    }
    const VvResultField *field =
        need_watermark(fetch.client, shape->fields, table->source.watermark, fetch.error);
    g_autofree char *value = NULL;
    if (field == NULL || !vv_look_back(table, field, fetch.from.value, &value, fetch.error)) {
        return false;
    }
    fetch.from = (VvWatermark){field->name, value};
    extract->lowest = g_strdup(value);
    const VvColumn *column = vv_table_column(table, table->source.watermark);
    return spool_into(extract, fetch, vv_file_layout_nulls(reading, column)) &&
           (value != NULL || rehearse_next(extract, fetch));
}

VvOk vv_extract_fill(VvExtract *extract, VvFetch fetch, VvOptions read) {
    g_autoptr(VvFileLayout) reading = vv_file_layout_new(read, fetch.error);
    if (reading == NULL) {
        return false;
    }
    if (fetch.table->source.watermark != NULL) {
        return fetch_since(extract, fetch, reading);
    }
    fetch.from = (VvWatermark){0};
    return spool_into(extract, fetch, NULL);
}

static void clear_field(void *field) {
    g_free(((VvResultField *)field)->name);
}

VvExtract *vv_extract_new(const char *name) {
    VvExtract *extract = g_new0(VvExtract, 1);
    extract->descriptor = -1;
    extract->name = g_strdup(name);
    extract->fields = g_array_new(FALSE, FALSE, sizeof(VvResultField));
    g_array_set_clear_func(extract->fields, clear_field);
    return extract;
}

VvExtract *vv_extract_run(const VvTable *table, VvWatermark from, VvOptions read,
                          VvMonitor *monitor, VarveError *error) {
    const VvTableSource *source = &table->source;
    g_autofree char *name = g_strdup_printf("the source of %s", table->name);
    g_autofree char *query = vv_query_unended(source->query);
    g_autoptr(VvExtract) extract = vv_extract_new(name);
    extract->label = vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    g_autoptr(VvClient) client =
        vv_client_open(source->url, source->odbc, VV_FOR_QUERY, monitor, error);
    const VvFetch fetch = {client, query, table, from, .error = error};
    if (client != NULL && vv_extract_fill(extract, fetch, read)) {
        return g_steal_pointer(&extract);
    }
    if (client != NULL && client->failed_stage == VV_ASKING && source->watermark != NULL) {
        vv_hint(error, "check the source's query: with a watermark it must be valid as a subquery, "
                       "and >= must apply to that column");
    }
    vv_error_prefix(error, "%s", extract->name);
    return NULL;
}

const char *vv_extract_label(const VvExtract *extract, const VvTable *table) {
    return table->names_source_in_full && extract->full_label != NULL ? extract->full_label
                                                                      : extract->label;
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
    g_free(extract->full_label);
    g_free(extract->lowest);
    g_free(extract->highest.column);
    g_free(extract->highest.value);
    g_array_unref(extract->fields);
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
