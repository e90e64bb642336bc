/* Readies the table for an open delivery, gathers the facts, and runs the plan. */
#include "engine/embedded.h"
#include "history/load/state.h"
#include "history/migrate/migrate.h"
#include "history/store/store.h"
#include "history/undo/undo.h"
#include "model/document/document.h"

/* Altering a table locks it, and whoever has the turn may need to read it. */
static VvOk take_number_to_alter(VvLoad *load, const VvTable *applied) {
    if (applied == NULL || !vv_engine_takes_turns(load->sql.engine)) {
        return true;
    }
    g_autofree char *before = vv_table_encode(applied);
    g_autofree char *after = vv_table_encode(load->table);
    return g_str_equal(before, after) || vv_load_take_number(load);
}

static VvOk adapt_table(VvLoad *load, const VvTable *applied) {
    if (load->settings->mode == VV_OVERWRITE) {
        load->table->horizon = (VvHorizon){0};
    }
    return vv_load_match_columns(load, applied) &&
           (load->queried == NULL || vv_queried_settle(load->queried, load->input)) &&
           take_number_to_alter(load, applied) &&
           vv_storage_sync(load->sql.engine, applied, load->table, &load->outcome->table_changed,
                           load->sql.error);
}

/* New columns come before the undo: DuckDB cannot commit a change to a table's rows that is
 * followed by one to its shape. */
static VvOk withdraw_replaced(VvLoad *load, const VvTable *applied) {
    VvEngine *engine = load->sql.engine;
    load->entry.load = load->log->next_load + 1;
    int64_t undo = 0;
    if (!adapt_table(load, applied) ||
        !vv_undo(engine, applied, load->table, load->delivery->replaces, true, &undo,
                 load->sql.error)) {
        return false;
    }
    vv_log_free(load->log);
    load->log = vv_log_read(engine, load->table->name, load->sql.error);
    return load->log != NULL;
}

/* An overwrite deletes an imported history like any other. */
static const VvLogEntry *find_import(const VvLoad *load) {
    for (guint i = 0; load->settings->mode != VV_OVERWRITE && i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_is(past, "import") && vv_entry_stands(load->log, past)) {
            return past;
        }
    }
    return NULL;
}

static bool is_slight(const VvLoad *load) {
    enum { SLIGHT_BYTES = 1 << 20 };
    return load->delivery->is_one_of_many &&
           (load->queried != NULL ? load->queried->rows < VV_GROUP_ROWS
                                  : vv_input_part(load->input, 0)->source->size < SLIGHT_BYTES);
}

static VvOk run_steps(VvLoad *load) {
    const bool is_frugal = load->facts.is_slight;
    const bool done = vv_tuning_fit_threads(&load->sql, load->table->columns->len) &&
                      (!is_frugal || vv_tuning_be_frugal(&load->sql, true)) &&
                      vv_plan_run(&load->sql, vv_load_plan, load);
    if (load->is_tight) {
        vv_embedded_forget_freed(false);
    }
    const VvSql afterwards = {load->sql.engine, NULL, done ? load->sql.error : &(VarveError){0}};
    return (!is_frugal || vv_tuning_be_frugal(&afterwards, false)) && done;
}

static VvOk gather_facts(VvLoad *load) {
    load->facts = (VvFacts){
        .is_empty = load->log->entries->len == 0,
        .reads_in_place = vv_engine_dialect(load->sql.engine)->is_embedded && load->queried == NULL,
        .stays_in_lake =
            vv_engine_dialect(load->sql.engine)->has_slow_statements && load->queried != NULL,
        .only_counts = load->delivery->only_counts && load->delivery->replaces == 0 &&
                       load->table->check_conditions->len == 0,
        .is_sifted = load->delivery->sifted.unmatched != NULL,
        .is_slight = is_slight(load),
        .has_entity = load->delivery->entity != NULL,
        .replaces = load->delivery->replaces != 0,
        .is_reshaped = load->outcome->table_changed,
        .stored_rows = load->log->last_row_id,
        .import = find_import(load),
    };
    if (load->settings->batch_column == NULL) {
        vv_load_bind_times(load, &load->delivery->at, 1);
    }
    if (!vv_sql_int(&load->sql, SQL(coverage, last_key_id), &load->facts.last_key_id) ||
        !vv_load_open_cache(load)) {
        return false;
    }
    vv_scope_int(load->sql.scope, "last_key_id", load->facts.last_key_id);
    vv_load_bind_settings(load);
    vv_load_bind_delivery(load);
    return vv_load_find_window(load);
}

/* An undo may be of the same transaction. */
static VvCommitKind choose_commit(const VvLoad *load) {
    const guint turn = load->log->entries->len;
    if (turn == 0 || vv_entry_is(vv_log_entry(load->log, turn - 1), "undo") ||
        load->outcome->table_changed) {
        return VV_COMMIT_TIDY;
    }
    return vv_tuning_choose_commit(load->facts.stored_rows,
                                   load->entry.last_row_id + load->entry.rejected, turn);
}

static VvOk run_plan(VvLoad *load) {
    g_autoptr(VvScope) scope = vv_table_scope(load->sql.engine, load->table);
    g_autoptr(VvTable) saved = vv_table_copy(load->table);
    load->sql.scope = scope;
    load->saved = saved;
    vv_load_note_columns(load);
    const bool done = gather_facts(load) && run_steps(load) && vv_load_draft_cache(load);
    if (done && !vv_load_is_derived(load)) {
        vv_load_warn_of_oddities(load);
    }
    load->outcome->load = load->entry.load;
    load->outcome->commit = choose_commit(load);
    vv_load_close_cache(load);
    return done;
}

VvOk vv_load_run(VvLoad *load, const VvTable *applied) {
    VvLoadOutcome *outcome = load->outcome;
    const bool replaces = load->delivery->replaces != 0;
    g_autoptr(VvTable) unbound = vv_table_copy(load->table);
    load->unbound = unbound;
    if (replaces && !withdraw_replaced(load, applied)) {
        return false;
    }
    vv_load_start_entry(load);
    if (!vv_load_find_repeat(load, &outcome->load)) {
        return false;
    }
    outcome->is_repeat = outcome->load != 0;
    return outcome->is_repeat || ((replaces || adapt_table(load, applied)) && run_plan(load));
}
