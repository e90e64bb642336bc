/* What a window means to the writes that come late for it. It spoke for the keys whose rows lay
 * within it, and which keys those are depends on the loads before it. `sql` has the table's scope.
 */
#ifndef VV_HISTORY_WINDOW_WINDOW_H
#define VV_HISTORY_WINDOW_WINDOW_H

#include "history/log/log.h"

/* Lists the standing windows after `time` for a restatement, but for `withdrawn`, which may be
 * NULL. Returns whether there are any. */
bool vv_windows_bind(const VvSql *sql, const VvTable *table, const VvLog *log,
                     const VvLogEntry *withdrawn, VvTime time);

typedef struct {
    const VvLogEntry *entry; /* the load that is written or withdrawn */
    VvTime time;             /* from which it changes the history */
    const char *window;      /* its column, if it is a window that is written */
    const char *subject;     /* for the message */
} VvLateWrite;

/* A column keeps no earlier values while it is untracked, and tracking it does not bring them back.
 * So a window on it cannot be judged out of order with the loads of that time: VARVE_REFUSED if the
 * write comes before such a window, or is one and comes before such a load. */
VvOk vv_windows_check_order(const VvSql *sql, const VvTable *table, const VvLog *log,
                            VvLateWrite write);
/* After the write, if any were bound: VARVE_REFUSED if it has moved a row that one of them lacked
 * into or out of it. `subject` is the write, for the message, and `first_load` its first number. */
VvOk vv_windows_check(const VvSql *sql, const VvLog *log, const char *subject, int64_t first_load);

#endif
