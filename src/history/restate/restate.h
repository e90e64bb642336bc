/* The general way to change a timeline: any statements, at any times, in one set-based pass.
 *
 * The scope describes the table and names the work table `statements`, with one row per key and
 * time: the stored columns, _key_id, _at, _present, _hash, the provenance (_load, _source,
 * _contract, _line, _place, _delivered_at), and _void, which withdraws what was said at that time.
 * A statement holds until the next time that a standing load, or another statement, covers its key.
 * Equal neighbours merge, and only the difference is written. The work table `points` stays. */
#ifndef VV_HISTORY_RESTATE_RESTATE_H
#define VV_HISTORY_RESTATE_RESTATE_H

#include "history/log/log.h"

/* `entry` is the running load or undo; its last_row_id advances. No statement lies before
 * `earliest`. `log` is the table's log before it. *altered tells whether a stored row changed. */
VvOk vv_restate(const VvSql *sql, const VvLog *log, VvLogEntry *entry, VvTime earliest,
                bool *altered);

#endif
