#include "history/load/steps.h"

#include "base/text.h"
#include "history/load/watermark.h"
#include "history/log/inferences.h"
#include "history/log/parts.h"
#include "history/store/catalogue.h"
#include "history/store/storage.h"
#include "history/store/table_scope.h"
#include "history/undo/undo.h"
#include "model/document.h"
#include "model/roles.h"

static char *source_of_delivery(const VvDelivery *delivery) {
    if (delivery->source != NULL) {
        return g_strdup(delivery->source);
    }
    g_autoptr(GPtrArray) names = vv_strings_new();
    for (const char *const *path = delivery->paths; *path != NULL; path++) {
        g_ptr_array_add(names, vv_file_label(*path));
    }
    return vv_join(names, ", ");
}

static void describe_sources(VvScope *scope, const VvLoad *load) {
    const char *const *paths = load->delivery->paths;
    vv_scope_text(scope, "source", load->entry.source);
    vv_scope_flag(scope, "one_source", load->delivery->source != NULL || paths[1] == NULL);
    for (int part = 0; paths[part] != NULL; part++) {
        g_autofree char *file = vv_file_label(paths[part]);
        VvScope *item = vv_scope_item(scope, "parts");
        vv_scope_int(item, "part", part);
        vv_scope_text(item, "file", file);
    }
}

static void describe_load(VvScope *scope, const VvLoad *load) {
    const VvSettings *settings = load->settings;
    vv_scope_int(scope, "load", load->entry.load);
    vv_scope_int(scope, "last_row_id", load->entry.last_row_id);
    vv_scope_int(scope, "shown", VV_PROBLEMS_SHOWN);
    vv_scope_id(scope, "contract", load->entry.contract);
    vv_scope_text(scope, "entity", load->entry.entity);
    vv_scope_time(scope, "delivered_at", load->delivery->at);
    vv_scope_sql(scope, "input",
                 load->queried != NULL ? load->queried->relation : vv_input_relation(load->input));
    vv_scope_flag(scope, "is_full", load->is_full);
    vv_scope_flag(scope, "is_sifted", false);
    vv_scope_flag(scope, "is_sieved", false);
    vv_scope_flag(scope, "has_prints", false);
    vv_scope_flag(scope, "has_suppressed", false);
    vv_scope_flag(scope, "is_reload", settings->mode == VV_RELOAD);
    vv_scope_flag(scope, "batched", settings->batch_column != NULL);
    vv_scope_flag(scope, "has_row_times", settings->time_column != NULL);
    vv_scope_flag(scope, "sequenced", settings->sequence != NULL);
    vv_scope_flag(scope, "marked", settings->marker_column != NULL);
    describe_sources(scope, load);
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
    return vv_time_in_name(delivery->paths[0], load->zone, &time) && time == delivery->at &&
                   vv_time_in_name(delivery->paths[0], NULL, &time)
               ? time
               : VV_NO_TIME;
}

static void start_entry(VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    VvLogEntry *entry = &load->entry;
    *entry = vv_log_start_entry(load->log);
    entry->mode = vv_mode_name(load->settings->mode);
    entry->source = keep(load, source_of_delivery(delivery));
    entry->digest = load->queried != NULL ? load->queried->digest : vv_input_digest(load->input);
    entry->entity = delivery->entity;
    entry->delivery = delivery->number;
    entry->contract = delivery->contract;
    entry->flags = delivery->flags;
    entry->rules = keep(load, vv_load_rules(load->table, load->settings));
    entry->roles = keep(load, vv_roles_encode(load->settings, load->recalled_roles));
    entry->parts = keep(load, load->files != NULL ? vv_parts_encode(load->files) : g_strdup("[]"));
    entry->named_at = find_named_time(load);
    entry->has_row_times = load->settings->time_column != NULL;
    entry->ends_with_line_end = vv_input_ends_with_line_end(load->input);
    if (delivery->replaces != 0) {
        entry->compared_with--; /* before the undo too */
    }
}

/* Altering a table locks it, and whoever has the turn may need to read it. */
static VvOk take_number_to_alter(VvLoad *load, const VvTable *applied) {
    if (applied == NULL || !vv_engine_takes_turns(load->sql.engine)) {
        return true;
    }
    g_autofree char *before = vv_table_encode(applied);
    g_autofree char *after = vv_table_encode(load->table);
    return g_str_equal(before, after) || vv_load_take_number(load);
}

static VvOk adapt_table(VvLoad *load, const VvTable *applied, bool *changed) {
    return vv_load_bind(load) &&
           (load->queried == NULL || vv_queried_settle(load->queried, load->input)) &&
           take_number_to_alter(load, applied) &&
           vv_storage_sync(load->sql.engine, applied, load->table, changed, load->sql.error);
}

/* New columns come before the undo: DuckDB cannot commit a change to a table's rows that is
 * followed by one to its shape. */
static VvOk withdraw_replaced(VvLoad *load, const VvTable *applied, bool *changed) {
    VvEngine *engine = load->sql.engine;
    load->entry.load = load->log->next_load + 1;
    int64_t undo = 0;
    if (!adapt_table(load, applied, changed) ||
        !vv_undo(engine, applied, load->table, load->delivery->replaces, &undo, load->sql.error)) {
        return false;
    }
    vv_log_free(load->log);
    load->log = vv_log_read(engine, load->table->name, load->sql.error);
    return load->log != NULL;
}

static VvOk prepare_table(VvLoad *load, const VvTable *applied, bool *changed) {
    VvSql *sql = &load->sql;
    if (load->delivery->replaces == 0 && !adapt_table(load, applied, changed)) {
        return false;
    }
    load->entry.column_numbers = keep(load, vv_load_column_numbers(load));
    sql->scope = vv_table_scope(sql->engine, load->table);
    describe_load(sql->scope, load);
    return true;
}

static VvOk append_entry(VvLoad *load, const VvTable *unbound) {
    load->entry.inferences = keep(load, vv_inferences_between(unbound, load->table));
    vv_watermark_record(load);
    return vv_log_append(&load->sql, &load->entry);
}

/* A value deep in the delivery may settle a column's spelling after the table was saved, and a
 * load of another table may take the number that its new columns were saved with. */
static VvOk stage_and_keep_spellings(VvLoad *load, bool *changed) {
    g_autoptr(VvTable) saved = vv_table_copy(load->table);
    if (vv_engine_takes_turns(load->sql.engine)) {
        vv_scope_sql(load->sql.scope, "load", "load_number_is_not_yet_known");
    }
    if (!vv_load_stage(load) || !vv_load_take_number(load)) {
        return false;
    }
    vv_scope_int(load->sql.scope, "load", load->entry.load);
    for (guint i = 0; i < saved->columns->len; i++) {
        const VvColumn *before = saved->columns->pdata[i];
        const VvColumn *after = load->table->columns->pdata[i];
        if (g_strcmp0(before->settled_format, after->settled_format) != 0 ||
            before->since_load != after->since_load) {
            *changed = true;
            return vv_catalogue_save_table(load->sql.engine, load->table, load->sql.error);
        }
    }
    return true;
}

VvOk vv_load_run_steps(VvLoad *load, const VvTable *applied, VvLoadOutcome *outcome) {
    g_autoptr(VvTable) unbound = vv_table_copy(load->table);
    if (load->delivery->replaces != 0 &&
        !withdraw_replaced(load, applied, &outcome->table_changed)) {
        return false;
    }
    start_entry(load);
    if (!vv_load_find_repeat(load, &outcome->load)) {
        return false;
    }
    outcome->is_repeat = outcome->load != 0;
    if (outcome->is_repeat) {
        return true;
    }
    bool done = prepare_table(load, applied, &outcome->table_changed) &&
                stage_and_keep_spellings(load, &outcome->table_changed) &&
                vv_load_find_times(load) && vv_load_settle_duplicates(load) &&
                vv_load_record_coverage(load) && vv_load_guard_order(load) && vv_load_write(load) &&
                vv_load_warn_of_missing_key(load) && append_entry(load, unbound) &&
                vv_load_draft_cache(load, &outcome->cache);
    outcome->load = load->entry.load;
    if (done) {
        vv_load_warn_of_oddities(load);
    }
    return done;
}
