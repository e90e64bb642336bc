/* What each load inferred about the columns that were there before it: the spellings that it proved
 * or leaned on, and the type that it gave to a column that only steers. The log keeps it as JSON,
 *
 *     {"due": {"was": "%d/%m/%Y", "proved": "%m/%d/%Y"},
 *      "op": {"type_was": "text", "type": "integer"}}
 *
 * so that a column's state can be worked out again without the loads that were withdrawn. */
#ifndef VV_HISTORY_LOG_INFERENCES_H
#define VV_HISTORY_LOG_INFERENCES_H

#include "history/log/log.h"
#include "model/model.h"

/* The log's text for a load that took the table from `before` to `after`. NULL if it inferred
 * nothing. */
char *vv_inferences_between(const VvTable *before, const VvTable *after);
/* Gives the columns what the loads that have a say inferred. */
void vv_inferences_replay(VvTable *table, const VvLog *log);
/* The first load after `entry` that has a say and read the column by a spelling that only withdrawn
 * loads had settled, or 0. */
int64_t vv_inferences_find_misled(const VvTable *table, const VvColumn *column, const VvLog *log,
                                  const VvLogEntry *entry);

#endif
