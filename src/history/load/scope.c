/* The values that a load's statements share, beside those of the table and the work tables. */
#include "history/load/state.h"
#include "history/store/store.h"

bool vv_load_is_partitioned(const VvLoad *load) {
    const bool has_partition =
        load->table->partition->len > 0 || load->table->entity_column != NULL;
    return has_partition && load->is_full && load->settings->mode != VV_OVERWRITE;
}

bool vv_load_refuses_equal_rows(const VvLoad *load) {
    return vv_load_is_derived(load) ||
           (vv_table_is_keyless(load->table) && load->settings->duplicates == VV_DUPLICATES_UNSET);
}

void vv_load_bind_settings(const VvLoad *load) {
    VvScope *scope = load->sql.scope;
    const VvSettings *settings = load->settings;
    vv_scope_flag(scope, "is_full", load->is_full);
    vv_scope_flag(scope, "is_reload", settings->mode == VV_RELOAD);
    vv_scope_flag(scope, "batched", settings->batch_column != NULL);
    vv_scope_flag(scope, "has_row_times", vv_settings_have_row_times(settings));
    vv_scope_flag(scope, "has_events", settings->has_events);
    vv_scope_flag(scope, "may_fill", vv_settings_may_fill(settings));
    vv_scope_flag(scope, "has_absences", vv_mode_removes(settings->mode));
    vv_scope_flag(scope, "truncates", false);
    vv_scope_list(scope, "window");
    vv_scope_flag(scope, "is_sieved", false);
    vv_scope_flag(scope, "is_timed", load->facts.is_timed);
    vv_scope_flag(scope, "sequenced", settings->sequence != NULL);
    vv_scope_flag(scope, "sequence_spans_loads",
                  !load->is_full && settings->time_column != NULL && settings->sequence != NULL);
    vv_scope_flag(scope, "marked", vv_settings_mark_removals(settings));
    vv_scope_flag(scope, "partitioned", vv_load_is_partitioned(load));
    vv_scope_flag(scope, "keyless", vv_load_refuses_equal_rows(load));
    vv_scope_flag(scope, "has_fingerprints",
                  load->sieving.sieve != NULL && load->facts.is_newest && !load->facts.is_empty);
}

static char *source_of_part(const VvLoad *load, size_t part) {
    const VvSource *source = vv_input_part(load->input, part)->source;
    for (guint i = 0; load->table->names_source_in_full && i < load->files->len; i++) {
        const VvFile *file = load->files->pdata[i];
        if (g_ptr_array_find(file->sources, source, NULL)) {
            return vv_file_record_source(file, source, load->table);
        }
    }
    return g_strdup(source->label);
}

bool vv_load_has_one_source(const VvLoad *load) {
    g_autofree char *first = load->delivery->source == NULL ? source_of_part(load, 0) : NULL;
    return first == NULL || g_str_equal(first, load->entry.source);
}

static void bind_sources(VvScope *scope, const VvLoad *load) {
    const size_t count = vv_input_part_count(load->input);
    const bool is_one = vv_load_has_one_source(load);
    vv_scope_text(scope, "source", load->entry.source);
    vv_scope_flag(scope, "one_source", is_one);
    vv_scope_list(scope, "parts");
    for (size_t part = 0; !is_one && part < count; part++) {
        VvScope *item = vv_scope_item(scope, "parts");
        vv_scope_int(item, "part", (int64_t)part);
        g_autofree char *file = source_of_part(load, part);
        vv_scope_text(item, "file", file);
    }
}

void vv_load_bind_delivery(const VvLoad *load) {
    VvScope *scope = load->sql.scope;
    const VvTable *table = load->table;
    vv_scope_sql(scope, "input",
                 load->queried != NULL ? load->queried->relation : vv_input_relation(load->input));
    vv_scope_int(scope, "last_row_id", load->entry.last_row_id);
    vv_scope_int(scope, "shown", VV_PROBLEMS_SHOWN);
    vv_scope_id(scope, "contract", load->entry.contract);
    vv_scope_text(scope, "entity", load->entry.entity);
    vv_scope_list(scope, "entity_filter");
    if (load->entry.entity != NULL && table->entity_column != NULL &&
        load->settings->mode != VV_OVERWRITE) {
        vv_scope_add_column(scope, "entity_filter", load->sql.engine, table,
                            vv_table_column(table, table->entity_column));
    }
    if (load->facts.import != NULL) {
        vv_scope_time(scope, "import_end", load->facts.import->stated_at);
    }
    bind_sources(scope, load);
}

static VvTime on_grain(const VvLoad *load, VvTime time) {
    return load->table->by_day && !vv_load_is_derived(load) ? vv_time_midnight(time, load->zone)
                                                            : time;
}

/* Whether it is a full delivery that stands, and that this load does not wipe. */
static bool is_lasting_full(const VvLoad *load, const VvLogEntry *past) {
    return load->settings->mode != VV_OVERWRITE && vv_entry_stands(load->log, past) &&
           vv_mode_is_full(vv_entry_mode(past));
}

static VvTime previous_full(const VvLoad *load) {
    VvTime previous = VV_NO_TIME;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (is_lasting_full(load, past) && past->stated_at < load->entry.earliest_at) {
            previous = MAX(previous, past->stated_at);
        }
    }
    return previous;
}

/* The log has only the time of its last batch, so SQL looks up the one before. */
static int64_t corrected_load(const VvLoad *load) {
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (is_lasting_full(load, past) && past->stated_at == load->entry.earliest_at) {
            return past->load;
        }
    }
    return 0;
}

/* With `even_undone`, whose versions' _row_ids are to be used again. */
static bool has_spoken_after(const VvLoad *load, VvTime time, bool even_undone) {
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_is_delivery(past) && past->load >= load->log->last_overwrite &&
            (even_undone || past->undone_by == 0) && past->latest_at > time) {
            return true;
        }
    }
    return false;
}

VvOk vv_load_check_succession(VvLoad *load) {
    load->found.succeeds = !has_spoken_after(load, load->entry.earliest_at - 1, true);
    return true;
}

static bool is_timed(const VvLoad *load) {
    const VvSettings *settings = load->settings;
    return settings->time_column != NULL && settings->batch_column == NULL &&
           (settings->mode == VV_FULL || (settings->mode == VV_DELTA && load->facts.is_empty)) &&
           !has_spoken_after(load, load->facts.previous_full, true);
}

VvTime vv_load_or_replaced_time(const VvLoad *load, VvTime time) {
    const VvLogEntry *replaced = vv_log_find(load->log, load->delivery->replaces);
    return replaced != NULL ? MIN(time, replaced->earliest_at) : time;
}

void vv_load_bind_times(VvLoad *load, const VvTime *times, guint count) {
    VvScope *scope = load->sql.scope;
    VvLogEntry *entry = &load->entry;
    VvFacts *facts = &load->facts;
    facts->drops_batches = load->settings->mode == VV_OVERWRITE && count > 1;
    facts->has_batches = !facts->drops_batches && count > 1;
    const guint first = facts->drops_batches ? count - 1 : 0;
    entry->delivered_at = times[count - 1];
    entry->stated_at = entry->latest_at = on_grain(load, entry->delivered_at);
    entry->earliest_at = on_grain(load, times[first]);
    facts->corrected_load = load->settings->time_column != NULL ? corrected_load(load) : 0;
    facts->in_order = vv_log_ends_before(load->log, entry->earliest_at);
    facts->is_newest =
        !has_spoken_after(load, entry->stated_at, false) && !vv_load_is_within_import(load);
    facts->previous_full = previous_full(load);
    facts->is_timed = is_timed(load);
    vv_scope_time(scope, "delivered_at", entry->delivered_at);
    vv_scope_time(scope, "at", entry->stated_at);
    vv_scope_time(scope, "previous_full", facts->previous_full);
    for (guint i = first; i < count; i++) {
        VvScope *item = vv_scope_item(scope, "times");
        vv_scope_time(item, "delivered_at", times[i]);
        vv_scope_time(item, "at", on_grain(load, times[i]));
    }
}
