/* The three kinds of work in a sync. None fails: each tells the ledger of its troubles, and ends
 * its transaction. */
#ifndef VV_COMMAND_SYNC_JOB_H
#define VV_COMMAND_SYNC_JOB_H

#include "command/sync/ledger.h"

typedef struct {
    VvLedger *ledger;
    const VvModel *model; /* the file's, or without a file the applied one */
    VvOptions options;    /* the sync's */
    bool has_runs;        /* false in a dry run before the first sync */
    guint place, count;   /* among the sync's jobs */
} VvJob;

/* Shows that the job has done `share` of its work, from 0 to 1, and is now at `task`. */
void vv_job_progress(const VvJob *job, double share, const char *task);
/* Tries to begin a transaction on the table. Either way, it returns the name as the warehouse
 * spells it. */
char *vv_job_begin(const VvJob *job, const char *table, VarveError *error);
/* The options for its loads: the sync's, less those in `left_out`. */
GStrv vv_job_options(const VvJob *job, const VvOption *left_out);

/* files.c. `is_named` if the command named the table. */
void vv_sync_files(const VvJob *job, const VvTable *described, bool is_named);
/* database.c. With `only`, it keeps to those names, and takes each that it finds off `unmet`. */
void vv_sync_database(const VvJob *job, const VvDatabaseSource *source, const GPtrArray *only,
                      GPtrArray *unmet);
/* job.c */
void vv_sync_query(const VvJob *job, const VvTable *described);
/* dismiss.c. Gives up the file that the option names, and adds its tables to `names`; if there
 * are any already, it looks only among those. Inside a transaction. */
VvOk vv_sync_dismiss(const VvJob *job, GPtrArray *names, VarveError *error);

#endif
