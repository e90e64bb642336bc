/* The general way to change a timeline; restate.sql tells what it needs in the work table
 * `statements`. The scope describes the table, and has `load`, `last_row_id` and `earliest_at`,
 * before which no statement lies. The work tables `old` and `wanted` stay, and `points` if asked.
 */
#ifndef VV_HISTORY_RESTATE_RESTATE_H
#define VV_HISTORY_RESTATE_RESTATE_H

#include "history/log/log.h"
#include "history/steps/steps.h"

typedef struct {
    int64_t withdrawn; /* the load that is being undone, or 0 */
    bool is_reload, withdraws_reload;
    bool may_be_covered; /* a standing load may have spoken at or after the earliest statement */
    bool has_reloads;    /* and one of those was a reload */
    int64_t statements;  /* how many; set by the caller, like the next */
    bool keeps_points;
    int64_t most_rows; /* see vv_restatement_capacity */
    /* Counted by the steps. */
    int64_t old, retired, closed, written;
} VvRestatement;

/* How many statements and old versions together are restated at once. More go slice by slice. */
int64_t vv_restatement_capacity(const VvEngine *engine, const VvTable *table);

/* For `entry`, the running load or undo. `log` is the table's log before it. */
VvRestatement vv_restatement_of(const VvEngine *engine, const VvTable *table, const VvLog *log,
                                const VvLogEntry *entry, VvTime earliest);
/* The steps that work out `wanted`, and change nothing stored. */
void vv_restate_plan_work(VvPlan *plan, VvRestatement *restatement);
/* Those that then write it. */
void vv_restate_plan_write(VvPlan *plan, VvRestatement *restatement);

/* All at once, binding those three values itself. The entry's last_row_id advances. */
VvOk vv_restate(const VvSql *sql, const VvTable *table, const VvLog *log, VvLogEntry *entry,
                VvTime earliest, int64_t statements);

#endif
