/* A column keeps its role. One that steered a load that has a say, and is not stored, steers every
 * later delivery that has it, until a load that has a say is given `none` for the role. */
#ifndef VV_HISTORY_LOG_STEERING_H
#define VV_HISTORY_LOG_STEERING_H

#include "history/log/log.h"
#include "model/roles.h"
#include "read/input.h"

/* The first load that has a say and that the column steered, or 0. */
int64_t vv_steering_first_load(const VvTable *table, const VvColumn *column, const VvLog *log);
/* Before the input is bound: fills the roles that `settings` leave open and `options` do not end,
 * with a note for each. `name` is the delivery's, for messages. Returns a bit for each of them. */
unsigned vv_steering_recall(VvSettings *settings, VvOptions options, const VvTable *table,
                            const VvLog *log, const VvInput *input, const char *name,
                            VvMonitor *monitor);
/* The first load that has a say and recalled the role as only `withdrawn` had given it, or 0. */
int64_t vv_steering_find_misled(const VvLog *log, const VvLogEntry *withdrawn, VvSteering role);

#endif
