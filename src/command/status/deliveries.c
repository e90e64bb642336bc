#include "command/status/deliveries.h"

#include <inttypes.h>

#include "base/text.h"

/* status/last_deliveries has the first two, and then those from LOAD on. */
enum { TABLE, AT, MISSING, MISSING_UNTIL, LOAD };
static const struct {
    const char *name;
    VarveType kind;
} COLUMNS[] = {{"table", VARVE_TEXT},      {"at", VARVE_TIMESTAMP},
               {"missing", VARVE_INTEGER}, {"missing_until", VARVE_TIMESTAMP},
               {"load", VARVE_INTEGER},    {"source", VARVE_TEXT},
               {"rows", VARVE_INTEGER},    {"added", VARVE_INTEGER},
               {"changed", VARVE_INTEGER}, {"removed", VARVE_INTEGER},
               {"rejected", VARVE_INTEGER}};

struct VvDeliveryCache {
    VvEngine *engine;
    bool has_cells;
    GHashTable *by_time; /* tables in different zones read --at as different times */
};

VvDeliveryCache *vv_delivery_cache_new(VvEngine *engine, bool has_cells) {
    VvDeliveryCache *cache = g_new(VvDeliveryCache, 1);
    *cache = (VvDeliveryCache){engine, has_cells,
                               g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                                     (GDestroyNotify)g_hash_table_unref)};
    return cache;
}

void vv_delivery_cache_free(VvDeliveryCache *cache) {
    g_hash_table_unref(cache->by_time);
    g_free(cache);
}

static void free_deliveries(void *data) {
    VvDeliveries *deliveries = data;
    g_array_unref(deliveries->times);
    g_ptr_array_unref(deliveries->cells);
    g_free(deliveries);
}

static VvDeliveries *deliveries_of(GHashTable *tables, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    VvDeliveries *deliveries = g_hash_table_lookup(tables, folded);
    if (deliveries == NULL) {
        deliveries = g_new(VvDeliveries, 1);
        deliveries->times = g_array_new(FALSE, FALSE, sizeof(VvTime));
        deliveries->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(tables, g_steal_pointer(&folded), deliveries);
    }
    return deliveries;
}

static void read_delivery(GHashTable *tables, const VarveRows *row) {
    VvDeliveries *deliveries = deliveries_of(tables, varve_rows_text(row, TABLE, NULL));
    const VvTime time = vv_rows_time(row, AT);
    GPtrArray *cells = vv_strings_new();
    for (size_t i = AT + 1; i < varve_rows_width(row); i++) {
        g_ptr_array_add(cells, g_strdup(varve_rows_text(row, i, NULL)));
    }
    g_array_append_val(deliveries->times, time);
    g_ptr_array_add(deliveries->cells, cells);
}

static GHashTable *read_tables(const VvDeliveryCache *cache, VvTime now, VarveError *error) {
    g_autoptr(GHashTable) tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_deliveries);
    const VvArgument until = VV_TIME("until", now);
    const VvArgument count = VV_INT("count", VV_DELIVERIES_COMPARED);
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&(VvSql){cache->engine, NULL, error},
                      cache->has_cells ? SQL(status, last_deliveries, until, count)
                                       : SQL(status, last_times, until, count));
    while (vv_rows_next(rows, error)) {
        read_delivery(tables, rows);
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&tables) : NULL;
}

const VvDeliveries *vv_deliveries_until(VvDeliveryCache *cache, const char *table, VvTime now,
                                        VarveError *error) {
    GHashTable *tables = g_hash_table_lookup(cache->by_time, &now);
    if (tables == NULL) {
        tables = read_tables(cache, now, error);
        if (tables == NULL) {
            return NULL;
        }
        g_hash_table_insert(cache->by_time, g_memdup2(&now, sizeof now), tables);
    }
    return deliveries_of(tables, table);
}

VarveRows *vv_delivery_rows_new(void) {
    VarveRows *rows = vv_rows_in_memory();
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        vv_rows_add_column(rows, COLUMNS[i].name, (VvType){.kind = COLUMNS[i].kind});
    }
    return rows;
}

static void add_delivery(VarveRows *rows, const char *table, VvTime time, const GPtrArray *logged) {
    const VvTimeText at = vv_time_text(time);
    const char *cells[G_N_ELEMENTS(COLUMNS)] = {[TABLE] = table, [AT] = at.text};
    for (guint i = 0; i < logged->len; i++) {
        cells[LOAD + i] = logged->pdata[i];
    }
    vv_rows_add(rows, cells);
}

static void add_gap(VarveRows *rows, const char *table, VvGap gap) {
    if (gap.count > 0) {
        const VvTimeText first = vv_time_text(gap.first_due);
        const VvTimeText last = vv_time_text(gap.last_due);
        g_autofree char *count = g_strdup_printf("%" PRId64, gap.count);
        vv_rows_add(rows,
                    (const char * [G_N_ELEMENTS(COLUMNS)]){table, first.text, count, last.text});
    }
}

void vv_deliveries_list(const VvDeliveries *deliveries, const char *table, VvSchedule schedule,
                        VvTime now, GTimeZone *zone, VarveRows *rows) {
    const GArray *times = deliveries->times;
    for (guint i = 0; i < times->len; i++) {
        const VvTime time = g_array_index(times, VvTime, i);
        add_delivery(rows, table, time, deliveries->cells->pdata[i]);
        add_gap(rows, table,
                i + 1 < times->len ? vv_schedule_gap(schedule.every, time,
                                                     g_array_index(times, VvTime, i + 1), zone)
                                   : vv_schedule_overdue(schedule, time, now, zone));
    }
}
