/* A table with a query of its own. */
#include "command/sync/kinds.h"
#include "publish/views/views.h"

static VvOk load_query(const VvJob *job, VvRun *run, VvHeld *notices, VarveError *error) {
    VvSession *session = job->ledger->session;
    g_auto(GStrv) options = vv_job_options_for(job, run->table, VV_OPTION_LIST(VV_NO_OPTION));
    g_autoptr(VvTable) table = vv_request_table(session, run->table, (VvOptions)options, error);
    if (table == NULL || !vv_given_time(vv_option_text(job->options, VV_OPT_AT),
                                        table->settings.time_zone, &run->delivered_at, error)) {
        return false;
    }
    g_autoptr(GArray) series = vv_series_new();
    const VvOrder order = {.options = (VvOptions)options,
                           .item = vv_series_append(series, run->delivered_at)};
    VvLoadOutcome outcome = {0};
    vv_notices_hold(&session->varve->monitor, notices);
    const bool loaded = vv_deliver(session, g_steal_pointer(&table), &order, &outcome, error);
    vv_notices_resume(&session->varve->monitor, notices);
    if (loaded) {
        vv_ledger_note_load(job->ledger, *run, &outcome);
    }
    return loaded && vv_ledger_commit(job->ledger, error);
}

void vv_sync_query(const VvJob *job, const VvTable *described) {
    VvLedger *ledger = job->ledger;
    VarveError error = {0};
    vv_job_progress(job, 0, described->name);
    g_autofree char *name = vv_job_begin(job, described->name, &error);
    VvRun run = {.table = name};
    VvHeld notices = {0};
    if (ledger->is_open && load_query(job, &run, &notices, &error)) {
        vv_notices_give(&ledger->session->varve->monitor, &notices);
        vv_checks_warn(ledger->session->engine, vv_model_table(ledger->session->applied, name));
        vv_ledger_abandon(ledger);
    } else {
        vv_ledger_fail(ledger, run, &error);
    }
    vv_notices_drop(&notices);
}
