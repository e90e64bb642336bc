/* Says what an undo cannot take back once other loads have built on the withdrawn one. */
#ifndef VV_HISTORY_UNDO_TRACES_H
#define VV_HISTORY_UNDO_TRACES_H

#include "history/log/log.h"
#include "model/model.h"

/* `table` is the definition that `withdrawn` left, and `log` already has it undone. */
void vv_undo_warn_of_traces(VvMonitor *monitor, const VvTable *table, const GArray *revisions,
                            const VvLog *log, const VvLogEntry *withdrawn);

#endif
