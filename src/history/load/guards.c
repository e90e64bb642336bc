/* Refuses a delivery that does too much: max_deletes, max_changes and max_adds. */
#include <inttypes.h>

#include "history/load/state.h"

enum { DEFAULT_PERCENT = 50, WARNING_PERCENT = 10, SMALL_TABLE = 20 };

/* Where no key is alive, as before a first load, a share limits nothing. */
static bool exceeds(VvLimit limit, int64_t keys, int64_t alive) {
    if (limit.kind == VV_LIMIT_PERCENT) {
        return alive > 0 && (double)keys * 100 > (double)alive * limit.amount;
    }
    return limit.kind == VV_LIMIT_COUNT && (double)keys > limit.amount;
}

static char *describe_share(int64_t keys, int64_t alive, VvTime at) {
    return g_strdup_printf("%" PRId64 " of the %" PRId64 " keys alive at %s (%.0f%%)", keys, alive,
                           vv_time_text(at).text, 100.0 * (double)keys / (double)alive);
}

VvOk vv_load_count_alive(VvLoad *load) {
    VvFindings *found = &load->found;
    if (found->knows_alive) {
        return true;
    }
    found->knows_alive = true;
    if (load->staging == VV_STAGE_SIEVED && load->entry.entity == NULL) {
        found->alive = load->sieving.alive;
        return true;
    }
    return vv_sql_int(&load->sql, SQL(validate, count_alive), &found->alive);
}

/* Removals */

typedef struct {
    VvTime at;
    int64_t removed, alive;
    bool is_empty;
} Removal;

static bool exceeds_percent(Removal removal, double percent) {
    return exceeds((VvLimit){VV_LIMIT_PERCENT, percent}, removal.removed, removal.alive);
}

static bool is_too_many(VvLimit limit, Removal removal) {
    if (limit.kind != VV_LIMIT_DEFAULT) {
        return exceeds(limit, removal.removed, removal.alive);
    }
    return removal.alive < SMALL_TABLE ? removal.is_empty
                                       : exceeds_percent(removal, DEFAULT_PERCENT);
}

static VvOk check(VvLoad *load, Removal removal) {
    g_autofree char *share = describe_share(removal.removed, removal.alive, removal.at);
    const VvLogEntry *entry = &load->entry;
    const int64_t keys = vv_entry_kept_rows(entry);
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
        load->found.warned_of_removals = true;
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING, NULL, "%s removes %s",
                  load->name, share);
    }
    return true;
}

static VvOk check_count(VvLoad *load, int64_t removed) {
    const VvLogEntry *entry = &load->entry;
    if (!vv_mode_removes(load->settings->mode) || removed == 0) {
        return true;
    }
    /* A query that finds its window empty was not cut short. */
    const bool is_empty = entry->rows == entry->rejected && (load->is_full || load->files != NULL);
    return vv_load_count_alive(load) &&
           check(load, (Removal){entry->stated_at, removed, load->found.alive, is_empty});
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

/* Changes and additions */

/* What one delivery does. */
typedef struct {
    VvTime at;
    int64_t added, changed, alive;
} Effect;

/* What the deliveries of a load do to one limit. */
typedef struct {
    bool is_exceeded;
    Effect first; /* that exceeds it */
    int64_t most; /* the count that lets them all pass */
} Tally;

typedef struct {
    Tally changes, adds;
} Tallies;

static void tally(Tally *tally, VvLimit limit, int64_t keys, Effect effect) {
    tally->most = MAX(tally->most, keys);
    if (!tally->is_exceeded && exceeds(limit, keys, effect.alive)) {
        tally->is_exceeded = true;
        tally->first = effect;
    }
}

static void tally_effect(const VvLoad *load, Tallies *tallies, Effect effect) {
    tally(&tallies->changes, load->settings->max_changes, effect.changed, effect);
    tally(&tallies->adds, load->settings->max_adds, effect.added, effect);
}

static void describe_changes(const Tally *changes, GString *what, GString *flags) {
    const Effect first = changes->first;
    g_autofree char *share = describe_share(first.changed, MAX(first.alive, 1), first.at);
    if (first.alive >= first.changed) {
        g_string_append_printf(what, "change %s", share);
    } else { /* events may change the past of keys that are gone */
        g_string_append_printf(what, "change %" PRId64 " keys", first.changed);
    }
    g_string_append(what, ", more than max_changes allows");
    g_string_append_printf(flags, " --max-changes %" PRId64, changes->most);
}

static void describe_adds(const Tally *adds, GString *what, GString *flags) {
    const Effect first = adds->first;
    g_string_append_printf(what, "%sadd %" PRId64 " key%s", what->len > 0 ? ", and " : "",
                           first.added, first.added == 1 ? "" : "s");
    if (first.alive > 0) {
        g_string_append_printf(what, " to the %" PRId64 " alive at %s (%.0f%%)", first.alive,
                               vv_time_text(first.at).text,
                               100.0 * (double)first.added / (double)first.alive);
    }
    g_string_append(what, ", more than max_adds allows");
    g_string_append_printf(flags, " --max-adds %" PRId64, adds->most);
}

static VvOk judge(const VvLoad *load, const Tallies *tallies) {
    g_autoptr(GString) what = g_string_new("");
    g_autoptr(GString) flags = g_string_new("");
    if (tallies->changes.is_exceeded) {
        describe_changes(&tallies->changes, what, flags);
    }
    if (tallies->adds.is_exceeded) {
        describe_adds(&tallies->adds, what, flags);
    }
    if (what->len == 0) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s would %s", load->name, what->str);
    return vv_hint(load->sql.error,
                   "check that it is the right extract, and that its %s are spelled as before; if "
                   "it is right, pass%s",
                   tallies->changes.is_exceeded ? "values" : "keys", flags->str);
}

static VvOk check_effect(VvLoad *load, int64_t added, int64_t changed) {
    if (added + changed == 0) {
        return true;
    }
    if (load->writing != VV_WRITE_FIRST && !vv_load_count_alive(load)) {
        return false;
    }
    Tallies tallies = {0};
    tally_effect(load, &tallies,
                 (Effect){load->entry.stated_at, added, changed, load->found.alive});
    return judge(load, &tallies);
}

VvOk vv_load_check_counts(VvLoad *load) {
    return check_effect(load, load->entry.counts.added, load->entry.counts.changed);
}

VvOk vv_load_check_latest_rows(VvLoad *load, const VvStep *step) {
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, step->statement);
    return row != NULL && check_effect(load, vv_rows_int(row, 0), vv_rows_int(row, 1));
}

VvOk vv_load_check_effects(VvLoad *load, const VvStep *step) {
    enum { AT, ADDED, CHANGED, ALIVE };
    Tallies tallies = {0};
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, step->statement);
    while (vv_rows_next(rows, load->sql.error)) {
        const int64_t alive =
            load->facts.has_batches ? vv_rows_int(rows, ALIVE) : load->found.alive;
        tally_effect(load, &tallies,
                     (Effect){vv_rows_time(rows, AT), vv_rows_int(rows, ADDED),
                              vv_rows_int(rows, CHANGED), alive});
    }
    return vv_rows_ok(rows) && judge(load, &tallies);
}
