/* Values that mean "as before": filling them in a stage, and keeping later writes from altering
 * what they were filled from. `sql` has the scope of the load, or for a check that of the table. */
#ifndef VV_HISTORY_FILL_FILL_H
#define VV_HISTORY_FILL_FILL_H

#include "history/log/log.h"

typedef struct {
    const GPtrArray *columns; /* VvColumn: those that have such values; at least one */
    bool has_moves;           /* a row may take its values from another key */
    bool may_interleave;      /* stored statements may lie between the staged ones */
    int64_t filled, unfilled; /* set: the values, and the rows that are bad for lack of a state */
} VvFilling;

VvOk vv_fill(const VvSql *sql, const VvTable *table, VvFilling *filling);
/* After the write. */
VvOk vv_fills_remember(const VvSql *sql);
/* After a write from `since` on: VARVE_REFUSED if a fill no longer equals the state before it.
 * `subject` is the write, for the message. */
VvOk vv_fills_check(const VvSql *sql, const VvTable *table, const VvLog *log, const char *subject,
                    VvTime since);
/* For a prune. */
VvOk vv_fills_forget(const VvSql *sql, VvTime before);
/* Those of the keys that are being erased. */
VvOk vv_fills_erase(const VvSql *sql);

#endif
