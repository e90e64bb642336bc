/* A load's entry in the log: what it says, its number, and whether the log has it already. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/load/state.h"
#include "history/log/log.h"
#include "model/settings/settings.h"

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
    if (column->from != NULL || column->nulls != NULL || column->retired) {
        g_autofree char *nulls = column->nulls != NULL ? vv_list_text(column->nulls) : NULL;
        append_rule(rules, column->retired ? "retired" : "read", column->name);
        append_rule(rules, "from", column->from);
        append_rule(rules, "nulls", nulls);
    }
}

/* Stands for everything in the model that gives a delivery its meaning. */
static char *digest_rules(const VvTable *table, const VvSettings *settings) {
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
    append_rule(rules, "window", settings->window);
    append_rule(rules, "unchanged", settings->null_is_unchanged ? "" : NULL);
    for (guint i = 0; i < settings->unchanged->len; i++) {
        append_rule(rules, "as before", settings->unchanged->pdata[i]);
    }
    /* The model's own: what flags put in its place is compared as flags. */
    for (char **pair = table->settings.read; pair != NULL && pair[0] != NULL; pair += 2) {
        append_rule(rules, pair[0], pair[1]);
    }
    for (guint i = 0; i < table->partition->len; i++) {
        append_rule(rules, "partition", table->partition->pdata[i]);
    }
    for (guint i = 0; i < table->erased_columns->len; i++) {
        append_rule(rules, "erased", table->erased_columns->pdata[i]);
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

static char *source_of_delivery(const VvLoad *load) {
    if (load->delivery->source != NULL) {
        return g_strdup(load->delivery->source);
    }
    g_autoptr(GPtrArray) names = vv_strings_new();
    for (guint i = 0; i < load->files->len; i++) {
        g_ptr_array_add(names, vv_file_record_source(load->files->pdata[i], NULL, load->table));
    }
    return vv_join(names, ", ");
}

static const char *keep(VvLoad *load, char *text) {
    const char *kept = text != NULL ? g_string_chunk_insert(load->log->texts, text) : NULL;
    g_free(text);
    return kept;
}

/* A time that was typed out still tells a later series that the file's name spells it. */
static VvTime find_named_time(const VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    VvTime time = VV_NO_TIME;
    if (delivery->at_is_from_file) {
        return delivery->named_at;
    }
    const VvListedFile *first =
        load->files != NULL ? &((const VvFile *)load->files->pdata[0])->listed : NULL;
    return first != NULL && vv_file_time_in_name(first, load->zone, NULL, &time) &&
                   time == delivery->at && vv_file_time_in_name(first, NULL, NULL, &time)
               ? time
               : VV_NO_TIME;
}

void vv_load_start_entry(VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    VvLogEntry *entry = &load->entry;
    *entry = vv_log_start_entry(load->log);
    entry->mode = vv_mode_name(load->settings->mode);
    entry->source = keep(load, source_of_delivery(load));
    entry->digest = load->queried != NULL ? load->queried->digest : vv_input_digest(load->input);
    entry->entity = delivery->entity;
    entry->delivery = delivery->number;
    entry->contract = delivery->contract;
    entry->flags = delivery->flags;
    entry->rules = keep(load, digest_rules(load->table, load->settings));
    entry->parts = keep(load, load->files != NULL ? vv_parts_encode(load->files, load->input)
                                                  : g_strdup("[]"));
    entry->named_at = find_named_time(load);
    entry->has_row_times = vv_settings_have_row_times(load->settings);
    entry->ends_with_line_end = vv_input_ends_with_line_end(load->input);
    if (delivery->replaces != 0) {
        entry->compared_with--; /* before the undo too */
    }
}

static bool is_same_delivery(const VvLoad *load, const VvLogEntry *past) {
    const VvLogEntry *entry = &load->entry;
    /* Batches and events carry their times within the bytes. And a file that is appended twice for
     * want of a time would double its rows. */
    const bool is_rerun = load->settings->mode == VV_APPEND && load->delivery->at_is_now &&
                          load->files != NULL && g_strcmp0(past->source, entry->source) == 0;
    bool same_time = load->settings->batch_column != NULL || is_rerun ||
                     (load->settings->has_events && load->delivery->at_is_now) ||
                     past->delivered_at == load->delivery->at;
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

VvOk vv_load_find_repeat(VvLoad *load, int64_t *repeated) {
    *repeated = 0;
    const VvDelivery *delivery = load->delivery;
    if (delivery->replaces != 0 || delivery->at_is_from_file || delivery->is_captured ||
        vv_load_is_derived(load)) {
        return true; /* the one has undone a load already, and the others are known to be new */
    }
    for (guint i = load->log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (is_same_delivery(load, past) && vv_entry_is(past, load->entry.mode) &&
            vv_entry_stands(load->log, past) && g_strcmp0(past->rules, load->entry.rules) == 0) {
            int64_t later = 0;
            const bool done =
                vv_sql_int(&load->sql,
                           SQL(validate, overruled, VV_TEXT("table_name", load->table->name),
                               VV_INT("repeated", past->load)),
                           &later);
            const bool is_due = later > 0 || has_more_to_give(load->log, past);
            *repeated = is_due && load->settings->mode != VV_APPEND ? 0 : past->load;
            return done;
        }
    }
    return true;
}

/* It takes its number as late as it can, and keeps other loads from committing from then on. So
 * numbers rise in the order of the commits, and a refused load leaves no hole. */
VvOk vv_load_take_number(VvLoad *load) {
    VvEngine *engine = load->sql.engine;
    if (!vv_engine_takes_turns(engine) || load->delivery->replaces != 0) {
        return true; /* a replacement has had its turn since before its undo */
    }
    int64_t number = 0;
    if (!vv_engine_take_turn(engine, load->sql.error) ||
        !vv_sql_int(&load->sql, SQL(log, next_load), &number)) {
        return false;
    }
    for (guint i = 0; i < load->table->columns->len; i++) {
        VvColumn *column = load->table->columns->pdata[i];
        if (column->since_load == load->entry.load) {
            column->since_load = number;
        }
    }
    load->log->next_load = load->entry.load = number;
    load->entry.compared_with = number - 1;
    return true;
}

VvOk vv_load_bind_number(VvLoad *load) {
    const bool done = vv_load_take_number(load);
    vv_scope_int(load->sql.scope, "load", load->entry.load);
    return done;
}

/* Once its rejected rows are counted. */
static void record_watermark(VvLoad *load) {
    if (load->delivery->read_from == NULL) {
        return;
    }
    VvWatermark highest = load->delivery->extract->highest;
    if (load->entry.rejected > 0 && load->settings->mode != VV_APPEND) {
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING,
                  "mend them in the source, or leave them out in its query",
                  "the watermark stays where it was, so that the next load asks again for the "
                  "rejected rows (%" PRId64 ")",
                  load->entry.rejected);
        load->entry.watermark = load->delivery->read_from;
    } else if (highest.value != NULL || load->is_full) {
        g_autofree char *reached =
            g_strconcat(highest.column, VV_WATERMARK_SEPARATOR, highest.value, NULL);
        load->entry.watermark = g_string_chunk_insert(load->log->texts, reached);
    }
}

VvOk vv_load_append_entry(VvLoad *load) {
    load->entry.inferences = keep(load, vv_inferences_between(load->unbound, load->table));
    load->entry.roles = keep(load, vv_roles_encode(load->settings, load->recalled_roles));
    record_watermark(load);
    return vv_log_append(&load->sql, &load->entry);
}
