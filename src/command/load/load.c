#include "command/load/load.h"

#include "command/deliver/deliver.h"
#include "model/settings/settings.h"
#include "publish/views/views.h"

typedef struct {
    Varve *varve;
    const char *table_name;
    struct ArrowArrayStream *frame; /* or NULL */
    VvOptions options;
    VvSession *session;
    GArray *series; /* VvSeriesItem */
    guint loads, repeats;
    guint undone_repeats, corrected_repeats; /* among the repeats */
    bool has_begun; /* a transaction, in which no delivery has written yet */
    VarveError *error;
} Run;

/* Inside a transaction. */
static VvOk load_item(const Run *run, const VvSeriesItem *item, VvLoadOutcome *outcome) {
    VvTable *table = vv_request_table(run->session, run->table_name, run->options, run->error);
    const VvOrder order = {
        .options = run->options,
        .item = item,
        .is_last = item == &g_array_index(run->series, VvSeriesItem, run->series->len - 1)};
    return vv_deliver(run->session, table, &order, outcome, run->error);
}

static VvOk report_load(Run *run, const VvLoadOutcome *outcome) {
    return vv_session_report(run->session, outcome->load, run->error);
}

static VvOk commit_item(Run *run, const VvSeriesItem *item, VvLoadOutcome *outcome) {
    if (!run->has_begun && !vv_session_begin_on(run->session, run->table_name, run->error)) {
        return false;
    }
    bool loaded = load_item(run, item, outcome);
    g_autoptr(VvCacheDraft) cache = g_steal_pointer(&outcome->cache);
    run->has_begun = loaded && outcome->is_repeat;
    if (run->has_begun) {
        return report_load(run, outcome);
    }
    run->session->is_load = true;
    bool committed = vv_session_end(run->session, loaded, run->error);
    if (committed && cache != NULL) {
        vv_cache_publish(cache);
    }
    return committed && report_load(run, outcome);
}

/* A dry run keeps one transaction, so that each delivery meets the ones before it. After a refusal
 * it has to start over, and silently repeats those. */
static VvOk start_rehearsal(Run *run, guint upto) {
    VvMonitor *monitor = &run->varve->monitor;
    VarveListener listener = monitor->listener;
    monitor->listener.notice = NULL;
    vv_engine_rollback(run->session->engine);
    bool done = vv_session_begin_on(run->session, run->table_name, run->error);
    for (guint i = 0; done && i < upto; i++) {
        const VvSeriesItem *item = &g_array_index(run->series, VvSeriesItem, i);
        VvLoadOutcome outcome;
        done = item->was_refused || load_item(run, item, &outcome);
    }
    monitor->listener = listener;
    return done;
}

static VvOk take_item(Run *run, guint index) {
    const VvSeriesItem *item = &g_array_index(run->series, VvSeriesItem, index);
    VvLoadOutcome outcome = {0};
    bool done = false;
    if (run->session->access == VV_REHEARSE) {
        bool is_running = index == 0 || !item[-1].was_refused;
        done = (is_running || start_rehearsal(run, index)) && load_item(run, item, &outcome) &&
               report_load(run, &outcome);
    } else {
        done = commit_item(run, item, &outcome);
    }
    if (done && !outcome.is_repeat) {
        vv_series_warn_of_parts(item, &run->varve->monitor);
    }
    run->loads += done && !outcome.is_repeat;
    run->repeats += outcome.is_repeat;
    run->undone_repeats += outcome.was_undone;
    run->corrected_repeats += outcome.was_corrected;
    return done;
}

static void note_repeats(const Run *run) {
    VvMonitor *monitor = &run->varve->monitor;
    if (run->undone_repeats > 0 && run->series->len == 1) {
        vv_notify(monitor, VARVE_NOTE, "to load it again, give its time with --at TIME",
                  "this delivery was loaded before and then undone; nothing was written");
    } else if (run->undone_repeats > 0) {
        vv_notify(monitor, VARVE_NOTE, "to load one again, name it alone with --at TIME",
                  "%u of the %u deliveries had been loaded before, %u of them since undone",
                  run->repeats, run->series->len, run->undone_repeats);
    } else if (run->corrected_repeats > 0) {
        vv_notify(monitor, VARVE_NOTE, "to load one again, name it alone with --at TIME",
                  "%u of the %u deliveries had been loaded before, %u of them since corrected",
                  run->repeats, run->series->len, run->corrected_repeats);
    } else if (run->repeats == 1 && run->series->len == 1) {
        vv_notify(monitor, VARVE_NOTE, NULL,
                  "this delivery was loaded before; nothing was written");
    } else if (run->repeats > 0) {
        vv_notify(monitor, VARVE_NOTE, NULL, "%u of the %u deliveries had been loaded before",
                  run->repeats, run->series->len);
    }
}

/* Once for the whole series, when no load is left that a check could hold up. */
static void warn_of_checks(const Run *run) {
    const VvModel *model = run->session->applied;
    const VvTable *table = model != NULL ? vv_model_table(model, run->table_name) : NULL;
    if (run->loads > 0 && table != NULL) {
        vv_checks_warn(run->session->engine, table);
    }
}

static bool stop_series(const Run *run, guint index) {
    guint left = run->series->len - index - 1;
    if (run->error->status == VARVE_REFUSED && left > 0) {
        vv_hint(run->error,
                "%s\nthe same command resumes the series, %u more after this one; "
                "--keep-going passes over refused files",
                run->error->hint, left);
    }
    return false;
}

static VvOk take_series(Run *run) {
    VvMonitor *monitor = &run->varve->monitor;
    VarveError *error = run->error;
    guint total = run->series->len;
    bool keeps_going = total > 1 && vv_option_flag(run->options, VV_OPT_KEEP_GOING);
    guint refused = 0;
    for (guint i = 0; i < total; i++) {
        if (total > 1) {
            vv_series_progress(monitor, "loading the series", i, total);
        }
        if (take_item(run, i)) {
            continue;
        }
        if (!keeps_going || error->status != VARVE_REFUSED) {
            return stop_series(run, i);
        }
        vv_notify(monitor, VARVE_PASSED_OVER, error->hint, "%s", error->message);
        vv_error_clear(error);
        g_array_index(run->series, VvSeriesItem, i).was_refused = true;
        refused++;
    }
    if (run->has_begun && run->session->access == VV_WRITE) {
        vv_engine_rollback(run->session->engine);
    }
    note_repeats(run);
    if (run->loads == 0) {
        vv_session_renew_views_alone(run->session);
    }
    warn_of_checks(run);
    if (refused > 0) {
        vv_fail(error, VARVE_REFUSED, "%u of %u deliveries were refused", refused, total);
        return vv_hint(error, "mend them and run the same command; it skips what is loaded");
    }
    return true;
}

static VvOk check_input(const Run *run, const VvTable *table, const char *const *files) {
    VvOptions options = run->options;
    VarveError *error = run->error;
    const bool has_files = run->frame != NULL || (files != NULL && files[0] != NULL);
    const bool has_query = vv_option_is_given(options, VV_OPT_QUERY);
    if (has_files && has_query) {
        vv_fail(error, VARVE_USAGE, "a delivery is either %s or --query, not both",
                run->frame != NULL ? "a frame" : "files");
        return vv_hint(error, "leave one of them out");
    }
    if (!has_files && !has_query && !vv_table_need_source(table, error)) {
        return false;
    }
    if (!has_files && vv_series_is_dated_by_files(options)) {
        vv_fail(error, VARVE_USAGE, "a query has no %s to take a time from",
                vv_option_text(options, VV_OPT_AT));
        return vv_hint(error, "leave --at out, or give the time itself");
    }
    return true;
}

/* Finds every mistake in the options before the first delivery is written. */
static GArray *plan_series(const Run *run, const char *const *files, GPtrArray **listed) {
    VarveError *error = run->error;
    if (!vv_session_begin_on(run->session, run->table_name, error)) {
        return NULL;
    }
    g_autoptr(VvTable) table = vv_request_table(run->session, run->table_name, run->options, error);
    g_autoptr(VvSettings) settings =
        table == NULL ? NULL : vv_settings_override(&table->settings, run->options, error);
    if (settings == NULL || !check_input(run, table, files)) {
        return NULL;
    }
    *listed = run->frame != NULL ? vv_files_list_frame(run->frame)
                                 : vv_files_list(files, &run->varve->monitor, error);
    return *listed != NULL ? vv_series_plan(*listed, run->options, settings->time_zone, error)
                           : NULL;
}

VarveRows *vv_command_load(Varve *varve, const char *table, const char *const *files,
                           struct ArrowArrayStream *frame, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_to_write(varve, options, error);
    Run run = {.varve = varve,
               .table_name = table,
               .frame = frame,
               .options = options,
               .session = session,
               .error = error};
    g_autoptr(GPtrArray) listed = NULL;
    g_autoptr(GArray) series = session != NULL ? plan_series(&run, files, &listed) : NULL;
    if (series == NULL) {
        return NULL;
    }
    run.series = series;
    run.has_begun = true; /* by plan_series */

    vv_ignore(take_series(&run)); /* the report is delivered either way, beside the error */
    vv_series_end(&varve->monitor);
    return g_steal_pointer(&session->report);
}
