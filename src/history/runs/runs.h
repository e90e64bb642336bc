/* varve_meta.runs: what each sync met, refusals too. It is also sync's memory of files. */
#ifndef VV_HISTORY_RUNS_RUNS_H
#define VV_HISTORY_RUNS_RUNS_H

#include "history/log/log.h"

typedef enum {
    VV_LOADED,
    VV_KNOWN, /* the log had it already */
    VV_REFUSED,
    VV_FAILED,
    VV_DISMISSED,
    VV_SEEN,   /* a file was read again, and its last outcome holds */
    VV_LISTED, /* a source or a folder answered */
    VV_IDLE    /* a whole sync found nothing to record */
} VvOutcome;

/* One row; the statement runs/create explains the members. Any text may be NULL. */
typedef struct {
    int64_t entry, load;
    VvTime recorded_at, delivered_at; /* the second is 0 or VV_NO_TIME if there is none */
    bool is_settled;
    VvOutcome outcome;
    const char *source, *table, *file, *message, *hint, *stamp, *digest, *terms;
} VvRun;

const char *vv_outcome_name(VvOutcome outcome);

static inline bool vv_run_is_trouble(const VvRun *run) {
    return run->outcome == VV_REFUSED || run->outcome == VV_FAILED;
}

/* Whether a standing load has since brought the troubled file, or another for its time that is not
 * one entity's. */
bool vv_run_is_mended(const VvRun *run, const VvLog *log);

/* A warehouse has the table from its first sync on. The functions that read or append need it. */
VvOk vv_runs_exist(VvEngine *engine, bool *exist, VarveError *error);
/* Inside a transaction. It takes the turn, and numbers and dates the row itself. */
VvOk vv_runs_append(VvEngine *engine, VvTime started_at, const VvRun *run, VarveError *error);
/* Whether the last standing load that a sync made of run->table had the run's source and terms. */
VvOk vv_runs_last_came_from(VvEngine *engine, const VvRun *run, bool *came, VarveError *error);
/* Whether the last word on the table as a whole was a refusal or a failure. */
VvOk vv_runs_ended_in_trouble(VvEngine *engine, const char *table, bool *has, VarveError *error);
/* In any warehouse: removes the messages about times before `before`, as a prune does, or for
 * VV_NO_TIME all, as an erasure does. */
VvOk vv_runs_forget_messages(VvEngine *engine, const char *table, VvTime before, VarveError *error);

/* In any warehouse: the last `count` syncs, as varve_syncs gives them. */
VarveRows *vv_runs_list_syncs(VvEngine *engine, int64_t count, VarveError *error);

/* Both give VvRun items, oldest first, whose texts are kept in `texts`. */

/* A table's rows after the entry `after`. */
GArray *vv_runs_of_table(VvEngine *engine, const char *table, int64_t after, GStringChunk *texts,
                         VarveError *error);
/* The last row of each source and of each table as a whole, and that of each file whose trouble is
 * neither mended nor dismissed. None in a warehouse that has had no sync. */
GArray *vv_runs_standing(VvEngine *engine, GStringChunk *texts, VarveError *error);

#endif
