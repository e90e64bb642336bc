/* Recognises a delivery that the warehouse already has. */
#include <string.h>

#include "base/text.h"
#include "history/load/steps.h"

static void append_rule(GString *rules, const char *name, const char *value) {
    if (value != NULL) {
        g_string_append_printf(rules, "%s=%zu:%s ", name, strlen(value), value);
    }
}

/* Columns at their defaults are left out, so that a column added later breaks no repeat. */
static void append_column_rules(GString *rules, const VvColumn *column) {
    if (column->on_change != VV_AS_TABLE || column->type_is_declared || column->format != NULL) {
        append_rule(rules, "column", column->name);
        append_rule(rules, "type",
                    column->type_is_declared ? vv_type_text(column->type).text : NULL);
        append_rule(rules, "format", column->format);
        g_string_append_printf(rules, "%d ", column->on_change);
    }
}

char *vv_load_rules(const VvTable *table, const VvSettings *settings) {
    g_autoptr(GString) rules = g_string_new("");
    g_string_append_printf(rules, "%d %d %d %d %d %d ", settings->duplicates,
                           settings->rejects_bad_rows, settings->pads_short_rows, table->on_change,
                           table->tracks_source, table->tracks_contract);
    append_rule(rules, "time", settings->time_column);
    append_rule(rules, "batch", settings->batch_column);
    append_rule(rules, "sequence", settings->sequence);
    append_rule(rules, "marker", settings->marker_column);
    append_rule(rules, "zone", settings->time_zone);
    for (guint i = 0; i < settings->marker_values->len; i++) {
        append_rule(rules, "deletes", settings->marker_values->pdata[i]);
    }
    for (guint i = 0; i < table->partition->len; i++) {
        append_rule(rules, "partition", table->partition->pdata[i]);
    }
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < table->columns->len; i++) {
        GString *column = g_string_new("");
        append_column_rules(column, table->columns->pdata[i]);
        g_ptr_array_add(columns, g_string_free(column, FALSE));
    }
    /* Sorted, because the first delivery reorders the columns. */
    vv_strings_sort(columns);
    g_autofree char *joined = vv_join(columns, "");
    g_string_append(rules, joined);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, rules->str, (gssize)rules->len);
}

static bool is_same_delivery(const VvLoad *load, const VvLogEntry *past) {
    const VvLogEntry *entry = &load->entry;
    /* Batches carry their times within the bytes. */
    bool same_time =
        load->settings->batch_column != NULL || past->delivered_at == load->delivery->at;
    return vv_entry_is_delivery(past) && same_time && g_strcmp0(past->digest, entry->digest) == 0 &&
           g_strcmp0(past->flags, entry->flags) == 0 &&
           g_strcmp0(past->entity, entry->entity) == 0 && past->contract == entry->contract &&
           g_strcmp0(past->delivery, entry->delivery) == 0 &&
           (!load->table->tracks_source || g_strcmp0(past->source, entry->source) == 0);
}

/* Whether loading it again could bring back a key that was erased, and has since been lifted. */
static bool has_more_to_give(const VvLog *log, const VvLogEntry *past) {
    const int64_t since =
        past->suppressed > 0 ? past->load : vv_log_next_of(log, "erase", past->load);
    return since != 0 && vv_log_next_of(log, "lift", since) != 0;
}

static VvOk is_overruled(const VvLoad *load, const VvLogEntry *past, bool *overruled) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "table_name", load->table->name);
    vv_scope_int(scope, "repeated", past->load);
    int64_t later = 0;
    bool done = vv_sql_int(&(VvSql){load->sql.engine, scope, load->sql.error}, SQL(load, overruled),
                           &later);
    *overruled = later > 0;
    return done;
}

VvOk vv_load_find_repeat(VvLoad *load, int64_t *repeated) {
    *repeated = 0;
    if (load->delivery->replaces != 0 || load->delivery->at_is_from_file) {
        return true; /* the one has undone a load already, and the other is known to be new */
    }
    for (guint i = load->log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (is_same_delivery(load, past) && vv_entry_is(past, load->entry.mode) &&
            vv_entry_stands(load->log, past) && g_strcmp0(past->rules, load->entry.rules) == 0) {
            bool overruled = false;
            bool done = is_overruled(load, past, &overruled);
            *repeated = overruled || has_more_to_give(load->log, past) ? 0 : past->load;
            return done;
        }
    }
    return true;
}
