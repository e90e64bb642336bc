#include "command/sync/job/job.h"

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

/* To read a table that appends from the start would double its rows. */
GStrv vv_job_options_for(const VvJob *job, const char *table, const VvOption *left_out) {
    const VvTable *described = vv_model_table(job->model, table);
    described =
        described != NULL ? described : vv_model_table(job->ledger->session->applied, table);
    const VvMode mode = described != NULL ? described->settings.mode : VV_FULL;
    g_auto(GStrv) options = vv_job_options(job, left_out);
    const bool is_window =
        mode == VV_WINDOW && !vv_option_is_given((VvOptions)options, VV_OPT_MODE);
    const VvOption *foreign =
        VV_OPTION_LIST(VV_OPT_WINDOW_FROM, mode == VV_APPEND ? VV_OPT_MODE : VV_NO_OPTION);
    return is_window ? g_steal_pointer(&options)
                     : vv_job_options(&(VvJob){.options = (VvOptions)options}, foreign);
}
