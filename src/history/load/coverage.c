/* Records when a load speaks and for which keys, so that later loads know how far to reach. */
#include "history/load/steps.h"
#include "history/store/table_scope.h"
#include "history/store/tuning.h"

VvTime vv_load_on_grain(const VvLoad *load, VvTime time) {
    return load->table->by_day ? vv_time_midnight(time, load->zone) : time;
}

static VvOk read_batch_times(VvLoad *load) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, SQL(load, batch_times));
    while (rows != NULL && varve_rows_next(rows, load->sql.error)) {
        VvTime time = vv_rows_time(rows, 0);
        g_array_append_val(load->times, time);
    }
    return load->sql.error->status == VARVE_OK;
}

VvOk vv_load_find_times(VvLoad *load) {
    GArray *times = load->times;
    VvLogEntry *entry = &load->entry;
    if (load->settings->batch_column != NULL && !read_batch_times(load)) {
        return false;
    }
    if (times->len == 0) {
        g_array_append_vals(times, &load->delivery->at, 1);
    }
    entry->delivered_at = g_array_index(times, VvTime, times->len - 1);
    entry->stated_at = entry->latest_at = vv_load_on_grain(load, entry->delivered_at);
    vv_scope_time(load->sql.scope, "delivered_at", entry->delivered_at);
    vv_scope_time(load->sql.scope, "at", entry->stated_at);
    bool last_batch_only = load->settings->mode == VV_OVERWRITE && times->len > 1;
    if (last_batch_only) {
        g_array_remove_range(times, 0, times->len - 1);
    }
    entry->earliest_at = vv_load_on_grain(load, g_array_index(times, VvTime, 0));
    return !last_batch_only || vv_sql_run(&load->sql, SQL(load, drop_earlier_batches));
}

/* An overwrite wipes every partition, so it speaks for all keys. */
static bool is_partitioned(const VvLoad *load) {
    bool has_partition = load->table->partition->len > 0 || load->table->entity_column != NULL;
    return has_partition && load->is_full && load->settings->mode != VV_OVERWRITE;
}

static const char *scope_name(const VvLoad *load) {
    if (load->is_full) {
        return is_partitioned(load) ? "partitions" : "all";
    }
    return load->entry.has_row_times ? "events" : "ranges";
}

static void describe_coverage(const VvLoad *load) {
    VvScope *scope = load->sql.scope;
    const VvTable *table = load->table;
    g_autoptr(GPtrArray) partition = vv_table_partition(table);
    vv_scope_text(scope, "scope", scope_name(load));
    vv_scope_flag(scope, "is_first", load->is_first);
    vv_scope_flag(scope, "has_rejects", load->entry.rejected > 0);
    vv_scope_flag(scope, "partitioned", is_partitioned(load));
    vv_scope_flag(scope, "whole_entity", load->entry.entity != NULL && partition->len == 1);
    vv_scope_list(scope, "entity_filter");
    if (load->entry.entity != NULL && is_partitioned(load)) {
        vv_scope_add_column(scope, "entity_filter", load->sql.engine, table,
                            vv_table_column(table, table->entity_column));
    }
    for (guint i = 0; i < load->times->len; i++) {
        VvTime time = g_array_index(load->times, VvTime, i);
        VvScope *item = vv_scope_item(scope, "times");
        vv_scope_time(item, "delivered_at", time);
        vv_scope_time(item, "at", vv_load_on_grain(load, time));
    }
}

bool vv_load_defers_indexes(const VvLoad *load) {
    return load->is_first && load->entry.rows >= VV_MANY_ROWS;
}

/* In a first load a row's place serves as its key's id, which saves two joins. */
static VvOk identify_keys(const VvLoad *load) {
    const VvSql *sql = &load->sql;
    return (!vv_load_defers_indexes(load) || vv_tuning_drop_indexes(sql, load->table)) &&
           vv_sql_run(sql, SQL(load, add_keys)) &&
           (load->is_first ? vv_sql_define(sql, "keyed", SQL(load, keyed_by_place))
                           : vv_sql_make(sql, SQL(load, keyed), NULL));
}

VvOk vv_load_record_coverage(VvLoad *load) {
    const VvSql *sql = &load->sql;
    const VvLogEntry *entry = &load->entry;
    load->is_first = load->log->entries->len == 0 && entry->rejected == 0 &&
                     load->times->len == 1 && !entry->has_row_times;
    describe_coverage(load);
    const char *scope = scope_name(load);
    bool has_rejects = entry->rejected > 0;
    return identify_keys(load) && vv_sql_run(sql, SQL(coverage, add_deliveries)) &&
           (!g_str_equal(scope, "ranges") || vv_sql_run(sql, SQL(coverage, add_ranges))) &&
           (!g_str_equal(scope, "partitions") || vv_sql_run(sql, SQL(coverage, add_partitions))) &&
           (!has_rejects || vv_sql_run(sql, SQL(load, keep_rejects))) &&
           (!has_rejects || !load->is_full || vv_sql_run(sql, SQL(coverage, add_spared)));
}
