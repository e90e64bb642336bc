#include "command/erase/erase.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/derive/derive.h"
#include "command/erase/subjects.h"
#include "history/erase/erase.h"
#include "history/runs/runs.h"
#include "model/lineage/lineage.h"
#include "publish/snapshots/snapshots.h"

enum { LINES_SHOWN = 10 };

/* One run of the command. */
typedef struct {
    VvSession *session;
    VvTable *table; /* until the derived tables follow */
    VvOptions options;
    GPtrArray *concerned; /* the tables' names; NULL-terminated */
    GPtrArray *derived;   /* the names of those that follow from them, in order */
    GArray *followed;     /* the numbers of their erasures */
    VarveError *error;
} Request;

static void add_derived(const Request *request) {
    VvSession *session = request->session;
    g_autoptr(GPtrArray) tables = vv_lineage_downstream(session->applied, request->concerned);
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *table = tables->pdata[i];
        if (vv_table_has_past(table)) {
            vv_notify(&session->varve->monitor, VARVE_NOTE, NULL,
                      "%s is derived from that, and is to be worked out again", table->name);
            vv_names_add(request->derived, table->name);
            vv_names_add(request->concerned, table->name);
        }
    }
}

/* Those that are sound, to be given to `follow`. */
static GPtrArray *verify_snapshots(const Request *request) {
    const VvSession *session = request->session;
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (guint i = 0; i < request->concerned->len; i++) {
        g_ptr_array_add(tables, vv_model_table(session->applied, request->concerned->pdata[i]));
    }
    return vv_snapshots_before_erasure(session->engine, session->applied, tables, request->error);
}

/* A derived table that was only ever refused has no rows, but that message may quote the keys. */
static VvOk forget_refusals(const Request *request) {
    const VvSession *session = request->session;
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    g_autoptr(GPtrArray) tables = vv_lineage_downstream(names, request->concerned);
    bool done = true;
    for (guint i = 0; done && i < tables->len; i++) {
        done = vv_runs_forget_messages(session->engine, ((const VvTable *)tables->pdata[i])->name,
                                       VV_NO_TIME, request->error);
    }
    return done;
}

/* The model file has no say in an erasure. What is built on the tables follows only once the
 * snapshots have their new digests. */
static VvOk follow(const Request *request, const GPtrArray *snapshots) {
    VvSession *session = request->session;
    VarveError *error = request->error;
    const bool is_of_keys = !vv_option_is_given(request->options, VV_OPT_COLUMN);
    g_autoptr(VvModel) no_file = vv_model_new();
    g_auto(VvWritten) written = {0};
    bool done = forget_refusals(request);
    session->wanted = no_file;
    for (guint i = 0; done && i < request->derived->len; i++) {
        done = vv_derive_after_erasure(session, request->derived->pdata[i], is_of_keys,
                                       request->followed, &written, error);
    }
    const VvWrite write = {.tables = (const char *const *)request->concerned->pdata,
                           .ignores_model_file = true};
    done = done &&
           vv_snapshots_after_erasure(session->engine, session->applied, snapshots,
                                      is_of_keys ? "key" : "column", error) &&
           (!written.definitions_changed || vv_written_follow(session, &written, error));
    session->wanted = session->varve->wanted;
    return done && vv_after_write(session, &write, error);
}

/* Without the keys themselves, which a log of the terminal would keep. */
static void warn_of_unknown(const Request *request, const VvErasure *erasure, const GArray *keys) {
    g_autoptr(GPtrArray) lines = vv_strings_new();
    for (guint i = 0; i < erasure->unknown->len; i++) {
        const guint place = g_array_index(erasure->unknown, guint, i);
        g_ptr_array_add(lines,
                        g_strdup_printf("%" PRId64, g_array_index(keys, VvGivenKey, place).line));
    }
    g_autofree char *list = vv_list_some(lines, LINES_SHOWN);
    if (lines->len > 0) {
        vv_notify(&request->session->varve->monitor, VARVE_WARNING,
                  "keys compare exactly, and later loads do not leave these out",
                  "%s never had %u of the %u keys: %s %s", request->table->name, lines->len,
                  keys->len, lines->len == 1 ? "line" : "lines", list);
    }
}

static void tell_stakes(const Request *request, const VvErasure *erasure) {
    VvMonitor *monitor = &request->session->varve->monitor;
    for (guint i = 0; i < erasure->tables->len; i++) {
        const VvErased *erased = vv_erased(erasure, i);
        if (i == 0 && erased->keys == 0) {
            vv_notify(monitor, VARVE_NOTE, NULL, "%s erased before",
                      vv_option_is_given(request->options, VV_OPT_KEYS) ? "those keys were"
                                                                        : "that key was");
        } else {
            vv_notify(monitor, VARVE_NOTE, NULL, "%s has %s to erase, with %s and %s",
                      erased->table->name, vv_count(erased->keys, "key").text,
                      vv_count(erased->versions, "version").text,
                      vv_count(erased->rejected, "rejected row").text);
        }
        if (i > 0) {
            vv_names_add(request->concerned, erased->table->name);
        }
    }
    add_derived(request);
}

static VvOk report(const Request *request, const VvErasure *erasure) {
    bool done = true;
    for (guint i = 0; done && i < erasure->tables->len; i++) {
        const int64_t own = vv_erased(erasure, i)->load;
        const int64_t load = own == 0 && i == 0 ? erasure->erased_by : own;
        done = load == 0 || vv_session_report(request->session, load, request->error);
    }
    return done;
}

/* The log keeps when the keys first came only where a derived table needs that. */
static void forget_unneeded_times(const Request *request, const VvErasure *erasure) {
    for (guint i = 0; request->derived->len == 0 && i < erasure->tables->len; i++) {
        vv_erased(erasure, i)->earliest_at = VV_NO_TIME;
    }
}

static VvOk erase_found(const Request *request, VvErasure *erasure) {
    if (vv_option_flag(request->options, VV_OPT_CASCADE)) {
        g_autoptr(GArray) referrers =
            vv_erase_list_referrers(request->session, request->table->name, request->error);
        if (referrers == NULL || !vv_erasure_cascade(erasure, referrers)) {
            return false;
        }
    }
    if (!vv_erasure_count(erasure)) {
        return false;
    }
    tell_stakes(request, erasure);
    forget_unneeded_times(request, erasure);
    g_autoptr(GPtrArray) snapshots =
        vv_repair_confirm(request->options, "an erasure removes a key's whole history",
                          request->error)
            ? verify_snapshots(request)
            : NULL;
    return snapshots != NULL && vv_erase(erasure) && follow(request, snapshots) &&
           report(request, erasure);
}

static VvOk report_each(const Request *request, const GArray *loads) {
    bool done = true;
    for (guint i = 0; done && i < loads->len; i++) {
        done =
            vv_session_report(request->session, g_array_index(loads, int64_t, i), request->error);
    }
    return done;
}

static VvOk lift_found(const Request *request, const VvErasure *erasure) {
    g_autoptr(GArray) loads = g_array_new(FALSE, FALSE, sizeof(int64_t));
    return vv_erasure_lift(erasure, loads) && report_each(request, loads);
}

static VvOk handle_keys(const Request *request, const char *const *key) {
    g_autoptr(GArray) keys =
        vv_erase_list_keys(request->session, request->table, key, request->options, request->error);
    g_autoptr(VvErasure) erasure =
        keys != NULL ? vv_erasure_new(request->session->engine, request->table, request->error)
                     : NULL;
    if (erasure == NULL || !vv_erasure_find(erasure, keys)) {
        return false;
    }
    if (vv_option_flag(request->options, VV_OPT_LIFT)) {
        return lift_found(request, erasure);
    }
    warn_of_unknown(request, erasure, keys);
    return erase_found(request, erasure);
}

static VvOk erase_column(const Request *request, const VvLog *log, const char *name) {
    VvSession *session = request->session;
    VvTable *table = request->table;
    VarveError *error = request->error;
    VvLogEntry entry = vv_log_start_entry(log);
    if (!vv_erase_column_count(session->engine, table, name, &entry, error)) {
        return false;
    }
    const int64_t earlier = entry.rows == 0 ? vv_erase_column_find(table, log, name) : 0;
    if (earlier != 0) {
        vv_notify(&session->varve->monitor, VARVE_NOTE, NULL, "that column was erased before");
    } else {
        vv_notify(&session->varve->monitor, VARVE_NOTE, NULL,
                  "%s has %s with a value in %s, and %s whose text goes too", table->name,
                  vv_count(entry.rows, "version").text, name,
                  vv_count(entry.rejected, "rejected row").text);
        add_derived(request);
    }
    if (!vv_repair_confirm(request->options, "an erasure removes every value of the column",
                           error)) {
        return false;
    }
    if (earlier != 0) {
        return vv_session_report(session, earlier, error);
    }
    g_autoptr(GPtrArray) snapshots = verify_snapshots(request);
    return snapshots != NULL && vv_erase_column(session->engine, table, name, &entry, error) &&
           follow(request, snapshots) && vv_session_report(session, entry.load, error);
}

static VvOk handle_column(const Request *request, const char *name) {
    VvSession *session = request->session;
    g_autoptr(VvLog) log = vv_log_read(session->engine, request->table->name, request->error);
    if (log == NULL || !vv_option_flag(request->options, VV_OPT_LIFT)) {
        return log != NULL && erase_column(request, log, name);
    }
    VvLogEntry entry = vv_log_start_entry(log);
    return vv_erase_column_lift(session->engine, request->table, name, &entry, request->error) &&
           vv_session_report(session, entry.load, request->error);
}

VarveRows *vv_command_erase(Varve *varve, const char *name, const char *const *key,
                            VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_start(varve, options, error);
    if (session == NULL || vv_session_stored_table(session, name, error) == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) concerned = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) derived = vv_strings_new();
    g_autoptr(GArray) followed = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const Request request = {
        session, vv_model_table(session->applied, name), options, concerned, derived, followed,
        error};
    vv_names_add(concerned, request.table->name);
    const char *column = vv_option_text(options, VV_OPT_COLUMN);
    const bool erased =
        column != NULL ? handle_column(&request, column) : handle_keys(&request, key);
    const bool done = vv_session_end(session, erased && report_each(&request, followed), error) &&
                      (vv_option_flag(options, VV_OPT_LIFT) ||
                       vv_repair_scrub(session, (const char *const *)concerned->pdata, error));
    return done ? g_steal_pointer(&session->report) : NULL;
}
