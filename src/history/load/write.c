/* Writes a staged delivery into the versions, by the cheapest way that is exact for it:
 * a first load only inserts, the newest delivery closes and inserts, and all else is restated. */
#include "history/load/steps.h"
#include "history/restate/restate.h"
#include "history/store/retype.h"
#include "history/store/tuning.h"

enum { REREAD_ROWS = 100000 };

static VvOk wipe_history(const VvLoad *load) {
    static const char *const PARTS[] = {"versions", "ranges", "partitions",
                                        "spared",   "events", "rejects"};
    const VvSql *sql = &load->sql;
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        if (!vv_storage_aim(sql, PARTS[i]) || !vv_sql_run(sql, SQL(load, wipe))) {
            return false;
        }
    }
    return vv_sql_run(sql, SQL(load, wipe_deliveries));
}

static VvOk insert_all(VvLoad *load) {
    load->entry.last_row_id += load->entry.rows;
    return vv_sql_run_counted(&load->sql, SQL(load, insert_all), &load->entry.versions);
}

static VvOk restate(VvLoad *load, VvTime earliest) {
    return vv_restate(&load->sql, load->log, &load->entry, earliest, &load->has_restated) &&
           vv_sql_int(&load->sql, SQL(restate, count_begun), &load->entry.versions);
}

/* DuckDB reads a work table with one thread, and the input with all. Most of an insert's time goes
 * into compressing, so for the bulk of a large delivery it pays to parse it again. */
static VvOk insert_difference(VvLoad *load, int64_t differing) {
    g_autoptr(VvScope) scope = vv_scope_new(load->sql.scope);
    const VvSql sql = {load->sql.engine, scope, load->sql.error};
    const bool rereads = vv_load_reads_in_place(load) && !load->is_sieved &&
                         differing > MAX(REREAD_ROWS, load->entry.rows / 2);
    int64_t inserted = 0;
    bool done = (!rereads || vv_sql_define(&sql, "stage", SQL(load, input_as_stage))) &&
                vv_tuning_join_as_written(&sql, true) &&
                vv_sql_run_counted(&sql, SQL(load, insert), &inserted);
    load->entry.last_row_id += inserted;
    load->entry.versions = inserted;
    return (!rereads || vv_input_check(load->input, sql.error)) && done &&
           vv_tuning_join_as_written(&sql, false);
}

static VvOk close_and_insert(VvLoad *load, int64_t differing) {
    const VvCounts *counts = &load->entry.counts;
    return (differing == counts->added || vv_sql_run(&load->sql, SQL(load, close))) &&
           (differing == counts->removed || insert_difference(load, differing));
}

static VvOk count_difference(VvLoad *load, int64_t *refreshed) {
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(load, count_difference));
    if (row == NULL) {
        return false;
    }
    load->entry.counts = (VvCounts){vv_rows_int(row, 0), vv_rows_int(row, 1), vv_rows_int(row, 2)};
    *refreshed = vv_rows_int(row, 3);
    return true;
}

static VvOk write_one_time(VvLoad *load) {
    VvLogEntry *entry = &load->entry;
    bool in_order = vv_log_ends_before(load->log, entry->stated_at);
    vv_scope_flag(load->sql.scope, "in_order", in_order);
    int64_t differing = 0;
    int64_t refreshed = 0;
    if (!vv_sql_make(&load->sql, SQL(load, difference), &differing)) {
        return false;
    }
    if (vv_load_import_after(load, entry->stated_at) != NULL) {
        return vv_load_check_imported(load);
    }
    if ((!load->is_sieved && !vv_tuning_expect_among(&load->sql, differing, entry->last_row_id)) ||
        (differing > 0 && !count_difference(load, &refreshed)) ||
        !vv_load_guard_removals(load, entry->counts.removed) || !vv_load_warn_of_noise(load)) {
        return false;
    }
    if (load->settings->mode == VV_OVERWRITE) {
        return wipe_history(load) && insert_all(load);
    }
    if (differing == 0) {
        return true;
    }
    if (in_order && refreshed == 0) {
        return close_and_insert(load, differing);
    }
    return vv_sql_make(&load->sql, SQL(load, difference_statements), NULL) &&
           restate(load, entry->stated_at);
}

static VvTime previous_full(const VvLoad *load) {
    VvTime previous = VV_NO_TIME;
    for (guint i = 0; load->settings->mode != VV_OVERWRITE && i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past) && !vv_entry_is(past, "delta") &&
            past->stated_at < load->entry.earliest_at) {
            previous = MAX(previous, past->stated_at);
        }
    }
    return previous;
}

/* Widens the entry's span to its rows' own times. A delta of events spans those alone. */
static VvOk find_span(VvLoad *load) {
    VvLogEntry *entry = &load->entry;
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(load, statement_span));
    if (row == NULL) {
        return false;
    }
    VvTime earliest = vv_rows_time(row, 0);
    entry->earliest_at = load->is_full ? MIN(entry->earliest_at, earliest) : earliest;
    entry->latest_at = load->is_full ? entry->latest_at : vv_rows_time(row, 1);
    return true;
}

static VvOk guard_absences(VvLoad *load) {
    int64_t absent = 0;
    return vv_sql_int(&load->sql, SQL(load, count_absent), &absent) &&
           vv_load_guard_removals(load, absent);
}

/* True where equal hashes in neighbouring batches mean equal rows with nothing in between. */
static bool may_skip_repeats(const VvLoad *load) {
    const VvTable *table = load->table;
    return !vv_table_has_policy(table, VV_ON_OVERWRITE) && !load->entry.has_row_times &&
           !table->by_day && !table->tracks_source && load->settings->mode != VV_RELOAD &&
           vv_log_ends_before(load->log, load->entry.earliest_at);
}

static VvOk make_statements(VvLoad *load, int64_t *count) {
    const VvSql *sql = &load->sql;
    bool are_events = load->entry.has_row_times && !load->is_full;
    vv_scope_flag(sql->scope, "sequence_spans_loads",
                  are_events && load->settings->sequence != NULL);
    vv_scope_flag(sql->scope, "skips_repeats", may_skip_repeats(load));
    vv_scope_time(sql->scope, "previous_full", previous_full(load));
    return (!load->is_full || vv_sql_make(sql, SQL(load, absences), NULL)) &&
           vv_sql_make(sql, SQL(load, statements), count) &&
           vv_tuning_expect_among(sql, *count, load->entry.last_row_id);
}

static VvOk write_many_times(VvLoad *load) {
    VvLogEntry *entry = &load->entry;
    bool overwrites = load->settings->mode == VV_OVERWRITE;
    bool has_batches = load->times->len > 1;
    int64_t statements = 0;
    vv_scope_flag(load->sql.scope, "in_order", false);
    if ((load->is_full && !has_batches && !guard_absences(load)) ||
        (overwrites && !wipe_history(load)) || !make_statements(load, &statements) ||
        !vv_load_drop_imported(load, &statements)) {
        return false;
    }
    if (statements == 0) {
        return true;
    }
    if (entry->has_row_times && !(find_span(load) && (overwrites || vv_load_guard_earliest(load)) &&
                                  vv_sql_run(&load->sql, SQL(coverage, add_events)))) {
        return false;
    }
    return restate(load, entry->earliest_at) &&
           (!load->is_full || !has_batches || vv_load_guard_batch_removals(load));
}

static VvOk write_versions(VvLoad *load) {
    VvLogEntry *entry = &load->entry;
    if (load->is_inserted) {
        entry->counts.added = entry->versions = entry->last_row_id = entry->rows;
        return true;
    }
    if (load->is_first) {
        const bool done = insert_all(load);
        entry->counts.added = entry->versions;
        return done;
    }
    if (load->times->len > 1 || entry->has_row_times) {
        return write_many_times(load) && vv_log_count_changes(&load->sql, entry);
    }
    bool replaces = entry->compared_with != entry->load - 1;
    return write_one_time(load) && (!replaces || vv_log_count_changes(&load->sql, entry));
}

VvOk vv_load_write(VvLoad *load) {
    const VvLogEntry *entry = &load->entry;
    const int64_t before = entry->last_row_id;
    return write_versions(load) &&
           (!vv_load_defers_indexes(load) || vv_tuning_create_indexes(&load->sql, load->table)) &&
           vv_tuning_finish(&load->sql, entry->last_row_id - before + entry->counts.removed,
                            before);
}
