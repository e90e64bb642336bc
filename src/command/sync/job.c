/* What the jobs share, and the simplest one: a table with a query of its own. */
#include "command/sync/job.h"

#include "publish/views/views.h"

enum { STEPS_IN_JOB = 1000 };

void vv_job_progress(const VvJob *job, double share, const char *task) {
    vv_series_progress(&job->ledger->session->varve->monitor, task,
                       (int64_t)((job->place + share) * STEPS_IN_JOB),
                       (int64_t)job->count * STEPS_IN_JOB);
}

char *vv_job_begin(const VvJob *job, const char *table, VarveError *error) {
    const VvTable *applied = vv_ledger_begin(job->ledger, table, error)
                                 ? vv_model_table(job->ledger->session->applied, table)
                                 : NULL;
    return g_strdup(applied != NULL ? applied->name : table);
}

GStrv vv_job_options(const VvJob *job, const VvOption *left_out) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (VvOptions pair = job->options; pair != NULL && pair[0] != NULL; pair += 2) {
        if (vv_option_find(left_out, pair[0]) == VV_NO_OPTION) {
            g_strv_builder_add_many(options, pair[0], pair[1], NULL);
        }
    }
    return g_strv_builder_end(options);
}

static VvOk load_query(const VvJob *job, VvRun *run, VvHeld *notices, VarveError *error) {
    VvSession *session = job->ledger->session;
    g_autoptr(VvTable) table = vv_request_table(session, run->table, job->options, error);
    if (table == NULL || !vv_given_time(vv_option_text(job->options, VV_OPT_AT),
                                        table->settings.time_zone, &run->delivered_at, error)) {
        return false;
    }
    g_autoptr(GArray) series = vv_series_new();
    const VvOrder order = {.options = job->options,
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
