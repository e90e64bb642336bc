/* Refuses deliveries whose time the timeline cannot take. */
#include <inttypes.h>
#include <string.h>

#include "history/load/state.h"

static bool hint_at_undoing(const VvLoad *load, int64_t first) {
    g_autofree char *loads = vv_log_list_standing(load->log, first);
    bool several = strchr(loads, ',') != NULL;
    return vv_hint(load->sql.error,
                   "undo load%s %s%s, load this delivery, then repeat %s with --at TIME",
                   several ? "s" : "", loads, several ? " in that order" : "",
                   several ? "each of them" : "that load");
}

static bool refuse_before(const VvLoad *load, const VvLogEntry *barrier, VvTime until) {
    VarveError *error = load->sql.error;
    vv_fail(error, VARVE_REFUSED,
            "%s speaks of %s, but the %s in load %" PRId64 " fixed the history up to %s",
            load->name, vv_time_text(load->entry.earliest_at).text, barrier->mode, barrier->load,
            vv_time_text(until).text);
    if (vv_entry_is(barrier, "reload")) {
        return hint_at_undoing(load, barrier->load);
    }
    if (vv_entry_is(barrier, "overwrite")) {
        return vv_hint(error,
                       "date it %s or later with --at; if that date was wrong, load a full extract "
                       "with --mode overwrite --yes and the right one",
                       vv_time_text(until).text);
    }
    return vv_hint(error, "date it %s or later with --at, or start anew after `varve drop`",
                   vv_time_text(until).text);
}

/* A database's log has told every state from its first snapshot on. */
static VvOk guard_captured(const VvLoad *load) {
    const VvLogEntry *first = NULL;
    const VvLogEntry *last = NULL;
    for (guint i = 0; !load->delivery->is_captured && i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_is_captured(past) && vv_entry_stands(load->log, past)) {
            first = first != NULL ? first : past;
            last = past;
        }
    }
    if (first == NULL || load->entry.latest_at < first->earliest_at ||
        load->entry.earliest_at > last->latest_at) {
        return true;
    }
    vv_fail(load->sql.error, VARVE_REFUSED,
            "%s speaks of %s, but the source's log has fixed the history from %s to %s", load->name,
            vv_time_text(MAX(load->entry.earliest_at, first->earliest_at)).text,
            vv_time_text(first->earliest_at).text, vv_time_text(last->latest_at).text);
    return vv_hint(load->sql.error, "only a delivery for an earlier or a later time can be added");
}

VvOk vv_load_check_earliest(VvLoad *load) {
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        /* Any other delivery may repeat an imported history. */
        bool is_barrier = vv_entry_is(past, "reload") || vv_entry_is(past, "overwrite") ||
                          (vv_entry_is(past, "import") && load->settings->mode == VV_RELOAD);
        if (is_barrier && vv_entry_stands(load->log, past) &&
            load->entry.earliest_at < past->stated_at) {
            return refuse_before(load, past, past->stated_at);
        }
    }
    return guard_captured(load) &&
           vv_horizon_check_statement(load->table, load->name, load->entry.earliest_at,
                                      load->sql.error);
}

bool vv_load_is_within_import(const VvLoad *load) {
    return load->facts.import != NULL && load->facts.import->stated_at > load->entry.stated_at;
}

/* An imported history has no deliveries to place a late one among, so it cannot change. But the
 * source may go on sending the rows that it was made of. */
VvOk vv_load_check_import(VvLoad *load, const VvStep *step) {
    const VvLogEntry *import = load->facts.import;
    VarveError *error = load->sql.error;
    g_autoptr(VarveRows) rows = vv_sql_all(&load->sql, step->statement);
    if (!vv_rows_next(rows, error)) {
        return vv_rows_ok(rows);
    }
    const char *line = varve_rows_text(rows, 1, NULL);
    g_autofree char *subject =
        line != NULL
            ? g_strdup_printf(
                  "%s, line %s: the row",
                  vv_input_part(load->input, (size_t)vv_rows_int(rows, 0))->source->name, line)
            : g_strdup_printf("%s lacks a key, and so", load->name);
    const VvTimeText until = vv_time_text(import->stated_at);
    vv_fail(error, VARVE_REFUSED,
            "%s differs from the history at %s, which the import in load %" PRId64
            " fixed up to %s",
            subject, vv_time_text(vv_rows_time(rows, 2)).text, import->load, until.text);
    return vv_hint(error,
                   load->entry.has_row_times
                       ? "leave such rows out, or give them a time of %s or later"
                       : "date it %s or later with --at, or start anew after `varve drop`",
                   until.text);
}

/* Which row times count depends on the full delivery before, so these cannot be reordered. */
static VvOk guard_late_full(const VvLoad *load) {
    bool has_row_times = load->entry.has_row_times || load->table->settings.time_column != NULL;
    const bool can_change = load->is_full && !vv_load_is_within_import(load);
    for (guint i = 0; can_change && i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (vv_entry_stands(load->log, past) && !vv_entry_is_captured(past) &&
            (has_row_times || past->has_row_times) && past->stated_at > load->entry.earliest_at) {
            vv_fail(load->sql.error, VARVE_REFUSED,
                    "%s is a full delivery for %s, but load %" PRId64 " is for %s, and a table "
                    "with a time_column or events takes full deliveries only in time order",
                    load->name, vv_time_text(load->entry.earliest_at).text, past->load,
                    vv_time_text(past->stated_at).text);
            return hint_at_undoing(load, past->load);
        }
    }
    return true;
}

static VvOk guard_same_day(const VvLoad *load) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, SQL(validate, later_same_day));
    g_autoptr(GString) loads = g_string_new("");
    g_autofree char *message = NULL;
    int64_t listed = 0;
    while (vv_rows_next(rows, load->sql.error)) {
        if (vv_rows_int(rows, 0) != listed) {
            listed = vv_rows_int(rows, 0);
            g_string_append_printf(loads, "%s%" PRId64, loads->len > 0 ? ", " : "", listed);
        }
        if (message == NULL) {
            message = g_strdup_printf("%s is for %s, but load %" PRId64 " stands for %s",
                                      load->name, varve_rows_text(rows, 2, NULL), listed,
                                      varve_rows_text(rows, 1, NULL));
        }
    }
    if (message == NULL) {
        return vv_rows_ok(rows);
    }
    vv_fail(load->sql.error, VARVE_REFUSED, "%s, and with grain: day a day keeps its last state",
            message);
    return vv_hint(load->sql.error,
                   "leave this delivery out, or undo load %s, load this one, and repeat what was "
                   "undone with --at TIME",
                   loads->str);
}

/* An overwrite deletes what it is late for, so no date can lock a table. A file that merely came
 * late must not do that. */
static VvOk guard_late_overwrite(const VvLoad *load) {
    const VvDelivery *delivery = load->delivery;
    for (guint i = load->log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        if (!vv_entry_stands(load->log, past) || past->delivered_at <= load->entry.delivered_at ||
            (delivery->is_confirmed && !delivery->at_is_from_file)) {
            continue;
        }
        VvTimeText at = vv_time_text(load->entry.delivered_at);
        vv_fail(load->sql.error, VARVE_REFUSED,
                "%s is for %s, and its overwrite would delete load %" PRId64 ", which is for %s",
                load->name, at.text, past->load, vv_time_text(past->delivered_at).text);
        return vv_hint(load->sql.error,
                       "leave this delivery out; if that load has the wrong date, load this one "
                       "alone with --at %sZ --yes",
                       g_strdelimit(at.text, " ", 'T'));
    }
    return true;
}

VvOk vv_load_check_order(VvLoad *load) {
    if (load->settings->mode == VV_OVERWRITE) {
        return guard_late_overwrite(load);
    }
    /* A delta's row times are checked once they are known. */
    bool speaks_at_its_time = load->is_full || !load->entry.has_row_times;
    return (!speaks_at_its_time || vv_load_check_earliest(load)) && guard_late_full(load) &&
           (!load->table->by_day || guard_same_day(load));
}
