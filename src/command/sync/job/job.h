/* What every kind of work in a sync is given: the model, the options and the ledger. */
#ifndef VV_COMMAND_SYNC_JOB_JOB_H
#define VV_COMMAND_SYNC_JOB_JOB_H

#include "command/sync/job/ledger.h"

typedef struct {
    VvLedger *ledger;
    const VvModel *model; /* the file's, or without a file the applied one */
    VvOptions options;    /* the sync's */
    bool has_runs;        /* false in a dry run before the first sync */
    GHashTable *captures; /* under --follow: VvCapture, by the name of its source; else NULL */
    guint place, count;   /* among the sync's jobs */
} VvJob;

/* Shows that the job has done `share` of its work, from 0 to 1, and is now at `task`. */
void vv_job_progress(const VvJob *job, double share, const char *task);
/* Tries to begin a transaction on the table. Either way, it returns the name as the warehouse
 * spells it. */
char *vv_job_begin(const VvJob *job, const char *table, VarveError *error);
/* The options for its loads: the sync's, less those in `left_out`. */
GStrv vv_job_options(const VvJob *job, const VvOption *left_out);
/* The same for the table of that name, less those that are meant for tables of other modes. */
GStrv vv_job_options_for(const VvJob *job, const char *table, const VvOption *left_out);

#endif
