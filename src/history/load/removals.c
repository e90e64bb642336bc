/* The guard against truncated extracts: max_deletes. */
#include <inttypes.h>

#include "history/load/state.h"

enum { DEFAULT_PERCENT = 50, WARNING_PERCENT = 10, SMALL_TABLE = 20 };

typedef struct {
    VvTime at;
    int64_t removed, alive;
    bool is_empty;
} Removal;

static bool exceeds_percent(Removal removal, double percent) {
    return (double)removal.removed * 100 > (double)removal.alive * percent;
}

static bool is_too_many(VvLimit limit, Removal removal) {
    switch (limit.kind) {
    case VV_LIMIT_COUNT:
        return (double)removal.removed > limit.amount;
    case VV_LIMIT_PERCENT:
        return exceeds_percent(removal, limit.amount);
    default:
        return removal.alive < SMALL_TABLE ? removal.is_empty
                                           : exceeds_percent(removal, DEFAULT_PERCENT);
    }
}

static VvOk check(const VvLoad *load, Removal removal) {
    g_autofree char *share = g_strdup_printf(
        "%" PRId64 " of the %" PRId64 " keys alive at %s (%.0f%%)", removal.removed, removal.alive,
        vv_time_text(removal.at).text, 100.0 * (double)removal.removed / (double)removal.alive);
    const VvLogEntry *entry = &load->entry;
    const int64_t keys = entry->rows - entry->rejected - entry->duplicates - entry->suppressed;
    if (load->displaced != 0 && (removal.removed == removal.alive || entry->counts.added == keys)) {
        vv_fail(load->sql.error, VARVE_REFUSED,
                "%s has the time of load %" PRId64 " but none of its keys, so it would remove %s",
                load->name, load->displaced, share);
        return vv_hint(load->sql.error,
                       "if it is another part of that delivery, name all its files; if it takes "
                       "its place, load it with --replaces %" PRId64,
                       load->displaced);
    }
    if (is_too_many(load->settings->max_deletes, removal)) {
        vv_fail(load->sql.error, VARVE_REFUSED, "%s %swould remove %s", load->name,
                removal.is_empty ? "has no rows to load and " : "", share);
        return vv_hint(load->sql.error,
                       "if the extract is cut short, get it again; if it holds only changes, pass "
                       "--mode delta; if the keys are really gone, pass --max-deletes %" PRId64,
                       removal.removed);
    }
    if (exceeds_percent(removal, WARNING_PERCENT)) {
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, NULL, "%s removes %s",
                  load->name, share);
    }
    return true;
}

static VvOk check_count(const VvLoad *load, int64_t removed) {
    if (!load->is_full || removed == 0) {
        return true;
    }
    Removal removal = {load->entry.stated_at, removed, 0, load->entry.rows == load->entry.rejected};
    if (load->staging == VV_STAGE_SIEVED && load->entry.entity == NULL) {
        removal.alive = vv_cache_alive(load->sieving.cache);
        return check(load, removal);
    }
    return vv_sql_int(&load->sql, SQL(validate, count_alive), &removal.alive) &&
           check(load, removal);
}

VvOk vv_load_check_removals(VvLoad *load) {
    return check_count(load, load->entry.counts.removed);
}

VvOk vv_load_check_absences(VvLoad *load, const VvStep *step) {
    int64_t absent = 0;
    return vv_sql_int(&load->sql, step->statement, &absent) && check_count(load, absent);
}

/* A batch's own statements miss the keys outside its partitions, and the spared ones. The versions
 * are already written, so count those alive after it and work back. */
static VvOk count_all_alive(const VvLoad *load, Removal *removal, int64_t added) {
    int64_t after = 0;
    const bool done = vv_sql_int(
        &load->sql, SQL(validate, count_alive_after_batch, VV_TIME("batch", removal->at)), &after);
    removal->alive = after - added + removal->removed;
    return done;
}

VvOk vv_load_check_batches(VvLoad *load, const VvStep *step) {
    g_autoptr(VarveRows) rows = vv_sql_all(&load->sql, step->statement);
    bool sees_all_keys = load->table->partition->len == 0 && load->table->entity_column == NULL &&
                         load->entry.rejected == 0;
    while (vv_rows_next(rows, load->sql.error)) {
        Removal removal = {vv_rows_time(rows, 0), vv_rows_int(rows, 1), vv_rows_int(rows, 2),
                           false};
        bool is_notable = exceeds_percent(removal, WARNING_PERCENT) ||
                          is_too_many(load->settings->max_deletes, removal);
        if (is_notable && !sees_all_keys &&
            !count_all_alive(load, &removal, vv_rows_int(rows, 3))) {
            return false;
        }
        if (!check(load, removal)) {
            return false;
        }
    }
    return vv_rows_ok(rows);
}
