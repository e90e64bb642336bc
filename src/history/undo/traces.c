#include "history/undo/traces.h"

#include <inttypes.h>

#include "history/log/inferences.h"
#include "history/log/revisions.h"
#include "history/log/steering.h"
#include "read/missing.h"

typedef struct {
    VvMonitor *monitor;
    const VvTable *table;
    const VvLog *log;
    const VvLogEntry *withdrawn;
} Traces;

/* The first load after the withdrawn one that has a say and brought the column, or 0. */
static int64_t find_follower(const Traces *traces, const VvColumn *column) {
    for (guint i = 0; i < traces->log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(traces->log, i);
        if (entry->load > traces->withdrawn->load && vv_entry_has_say(entry) &&
            vv_entry_brought(entry, column->number)) {
            return entry->load;
        }
    }
    return 0;
}

static char *hint_at_repeating(const Traces *traces, int64_t first) {
    g_autofree char *loads = vv_log_list_standing(traces->log, first);
    return g_strdup_printf("to be rid of that, also undo %s and any replacement, and then load "
                           "each again with --at TIME",
                           loads);
}

static void warn_of_values(const Traces *traces, const GArray *revisions) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < traces->table->columns->len; i++) {
        const VvColumn *column = traces->table->columns->pdata[i];
        if (column->stored != NULL && column->since_load > 0 &&
            vv_revisions_left_untracked(revisions, traces->withdrawn, column)) {
            g_ptr_array_add(names, column->name);
        }
    }
    if (names->len > 0) {
        g_autofree char *list = vv_list_names(names);
        vv_notify(traces->monitor, VARVE_WARNING,
                  "the next delivery replaces an `overwrite` value; to replace an `ignore` value, "
                  "load the right row with --mode delta, at the time when its version began",
                  "the untracked %s %s may keep values of load %" PRId64,
                  names->len == 1 ? "column" : "columns", list, traces->withdrawn->load);
    }
}

static void warn_of_type(const Traces *traces, const VvColumn *column) {
    const bool is_inferred = column->since_load == traces->withdrawn->load &&
                             !column->type_is_declared && column->type.kind != VARVE_TEXT;
    const int64_t follower = is_inferred ? find_follower(traces, column) : 0;
    if (follower != 0) {
        g_autofree char *hint = hint_at_repeating(traces, follower);
        vv_notify(traces->monitor, VARVE_WARNING, hint,
                  "column %s keeps the type %s that load %" PRId64 " gave it, since load %" PRId64
                  " was converted to it",
                  column->name, vv_type_text(column->type).text, traces->withdrawn->load, follower);
    }
}

static void warn_of_spelling(const Traces *traces, const VvColumn *column) {
    const int64_t misled =
        vv_inferences_find_misled(traces->table, column, traces->log, traces->withdrawn);
    if (misled != 0) {
        g_autofree char *hint = hint_at_repeating(traces, misled);
        vv_notify(traces->monitor, VARVE_WARNING, hint,
                  "load %" PRId64 " read the ambiguous values of column %s as load %" PRId64
                  " had spelled them",
                  misled, column->name, traces->withdrawn->load);
    }
}

static void warn_of_role(const Traces *traces, VvSteering role) {
    const int64_t misled = vv_steering_find_misled(traces->log, traces->withdrawn, role);
    if (misled != 0) {
        g_autofree char *hint = hint_at_repeating(traces, misled);
        vv_notify(traces->monitor, VARVE_WARNING, hint,
                  "load %" PRId64 " was steered by the %s that load %" PRId64 " had set", misled,
                  vv_role_title(role), traces->withdrawn->load);
    }
}

void vv_undo_warn_of_traces(VvMonitor *monitor, const VvTable *table, const GArray *revisions,
                            const VvLog *log, const VvLogEntry *withdrawn) {
    if (vv_log_latest_standing(log) == NULL) {
        return;
    }
    const Traces traces = {monitor, table, log, withdrawn};
    warn_of_values(&traces, revisions);
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        warn_of_role(&traces, role);
    }
    for (guint i = 0; i < table->columns->len; i++) {
        warn_of_type(&traces, table->columns->pdata[i]);
        warn_of_spelling(&traces, table->columns->pdata[i]);
    }
}
