/* The steps in C that only carry something between the engine and the load. */
#include "engine/embedded.h"
#include "history/ask/ask.h"
#include "history/erase/erase.h"
#include "history/load/plan.h"
#include "history/store/store.h"

VvOk vv_load_read(VvLoad *load, const VvStep *step) {
    const bool read = load->facts.reads_in_place || load->queried != NULL
                          ? vv_step_take(&load->sql, step)
                          : vv_sql_bring(&load->sql, step->statement, step->count);
    return vv_input_check(load->input, load->sql.error) && read;
}

VvOk vv_load_suppress(VvLoad *load) {
    return vv_suppress(&load->sql, load->table, load->log, &load->entry.suppressed);
}

VvOk vv_load_read_batch_times(VvLoad *load, const VvStep *step) {
    const GArray *given = load->delivery->times;
    if (given != NULL) { /* a result may have no rows */
        vv_load_bind_times(load, &g_array_index(given, VvTime, 0), given->len);
        return true;
    }
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(VvTime));
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, step->statement);
    while (vv_rows_next(rows, load->sql.error)) {
        const VvTime time = vv_rows_time(rows, 0);
        g_array_append_val(times, time);
    }
    if (times->len == 0) {
        g_array_append_vals(times, &load->delivery->at, 1);
    }
    vv_load_bind_times(load, &g_array_index(times, VvTime, 0), times->len);
    return vv_rows_ok(rows);
}

VvOk vv_load_count_difference(VvLoad *load, const VvStep *step) {
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, step->statement);
    if (row != NULL) {
        load->entry.counts = load->found.difference =
            (VvCounts){vv_rows_int(row, 0), vv_rows_int(row, 1), vv_rows_int(row, 2)};
        load->found.refreshed = vv_rows_int(row, 3);
    }
    return row != NULL;
}

VvOk vv_load_count_changes(VvLoad *load) {
    if (load->facts.replaces) {
        const VvLoadSpan loads = {load->entry.compared_with, load->entry.load};
        g_autoptr(VvTable) known = vv_table_as_known(load->table, loads.early, loads.late);
        vv_scope_comparison(&load->sql, known, loads);
    }
    return vv_log_count_changes(&load->sql, &load->entry);
}

VvOk vv_load_count_begun(VvLoad *load) {
    load->found.inserted = load->found.differing - load->found.difference.removed;
    return true;
}

VvOk vv_load_count_queried(VvLoad *load) {
    load->entry.rows = load->queried->rows;
    return true;
}

VvOk vv_load_take_sifted(VvLoad *load) {
    load->entry.rows += load->delivery->sifted.repeats;
    vv_scope_sql(load->sql.scope, "unmatched", load->delivery->sifted.unmatched);
    return true;
}

/* Widens the entry's span to its rows' own times. A delta of events spans those alone. */
VvOk vv_load_find_span(VvLoad *load, const VvStep *step) {
    VvLogEntry *entry = &load->entry;
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, step->statement);
    if (row == NULL || varve_rows_text(row, 0, NULL) == NULL) {
        return row != NULL;
    }
    const VvTime earliest = vv_rows_time(row, 0);
    entry->earliest_at = load->is_full ? MIN(entry->earliest_at, earliest) : earliest;
    entry->latest_at = load->is_full ? entry->latest_at : vv_rows_time(row, 1);
    if (load->settings->mode == VV_WINDOW) { /* which speaks at its own time too */
        entry->earliest_at = MIN(entry->earliest_at, entry->stated_at);
        entry->latest_at = MAX(entry->latest_at, entry->stated_at);
    }
    return load->settings->mode == VV_OVERWRITE || vv_load_check_earliest(load);
}

/* That takes a third more time. Without it, what the allocator keeps of so much work would take the
 * process past --memory. */
VvOk vv_load_tighten(VvLoad *load) {
    load->is_tight = load->entry.rows > vv_restatement_capacity(load->sql.engine, load->table) / 2;
    if (load->is_tight) {
        vv_embedded_forget_freed(true);
    }
    return true;
}

VvOk vv_load_prepare_restatement(VvLoad *load) {
    vv_scope_time(load->sql.scope, "earliest_at", load->entry.earliest_at);
    load->restatement = vv_restatement_of(load->sql.engine, load->table, load->log, &load->entry,
                                          load->entry.earliest_at);
    load->restatement.statements = MAX(load->found.statements, load->found.differing);
    load->restatement.keeps_points = load->facts.has_batches || limits_effects(load);
    return true;
}

VvOk vv_load_join_as_written(VvLoad *load) {
    return vv_tuning_join_as_written(&load->sql, true);
}

VvOk vv_load_join_freely(VvLoad *load) {
    return vv_tuning_join_as_written(&load->sql, false);
}

VvOk vv_load_expect_nothing(VvLoad *load) {
    return vv_tuning_finish(&load->sql, 0, 0);
}

VvOk vv_load_drop_indexes(VvLoad *load) {
    return vv_tuning_drop_indexes(&load->sql, load->table);
}

VvOk vv_load_create_indexes(VvLoad *load) {
    return vv_tuning_create_indexes(&load->sql, load->table);
}

/* Into an empty history, a row's _row_id follows from its place. */
VvOk vv_load_finish_writing(VvLoad *load) {
    VvLogEntry *entry = &load->entry;
    const bool by_place = load->writing == VV_WRITE_FIRST || load->writing == VV_WRITE_OVER;
    const int64_t row_ids =
        by_place ? entry->rows : load->found.inserted + load->restatement.written;
    entry->last_row_id += row_ids;
    entry->versions += load->staging == VV_STAGE_IN_PLACE ? entry->rows : load->found.inserted;
    if (load->writing == VV_WRITE_FIRST) {
        entry->counts.added = entry->versions;
    }
    return vv_tuning_finish(&load->sql, row_ids + entry->counts.removed, load->facts.stored_rows);
}
