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
/* After the write, if there were any: VARVE_REFUSED if it has moved a row that one of them lacked
 * into or out of it. `subject` is the write, for the message, and `first_load` its first number. */
VvOk vv_windows_check(const VvSql *sql, const VvLog *log, const char *subject, int64_t first_load);

#endif
