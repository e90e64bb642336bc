/* The four kinds of work in a sync. None fails: each tells the ledger of its troubles, and ends
 * its transaction. */
#ifndef VV_COMMAND_SYNC_KINDS_H
#define VV_COMMAND_SYNC_KINDS_H

#include "command/sync/job/job.h"

/* files.c. `is_named` if the command named the table. */
void vv_sync_files(const VvJob *job, const VvTable *described, bool is_named);
/* database.c. With `only`, it keeps to those names, and takes each that it finds off `unmet`. */
void vv_sync_database(const VvJob *job, const VvDatabaseSource *source, const GPtrArray *only,
                      GPtrArray *unmet);
/* query.c */
void vv_sync_query(const VvJob *job, const VvTable *described);
/* derived.c */
void vv_sync_derived(const VvJob *job, const VvTable *described);
/* dismiss.c. Gives up the file that the option names, and adds its tables to `names`; if there
 * are any already, it looks only among those. Inside a transaction. */
VvOk vv_sync_dismiss(const VvJob *job, GPtrArray *names, VarveError *error);

#endif
