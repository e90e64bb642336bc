/* Withdraws a load, leaving the history that the other loads would have made. */
#ifndef VV_HISTORY_UNDO_UNDO_H
#define VV_HISTORY_UNDO_UNDO_H

#include "engine/engine.h"
#include "model/model.h"

/* What a replacement inherits from the load that it replaces. */
typedef struct {
    int64_t load;
    VvTime delivered_at;
    VvMode mode;      /* full for an import */
    int64_t contract; /* or 0 */
    bool was_import;
    char *entity; /* or NULL; the caller frees it */
} VvUndoTarget;

/* Describes the load `number`, or fails as vv_undo would. Writes nothing. */
VvOk vv_undo_find(VvEngine *engine, const VvTable *table, int64_t number, VvUndoTarget *found,
                  VarveError *error);

/* Runs inside a transaction. `number` 0 is the table's latest load that still stands. Sets *undo
 * to the undo's own number. `applied` is the definition that the load left, and `table` the one
 * that the storage has now; see withdrawn.h. */
VvOk vv_undo(VvEngine *engine, const VvTable *applied, const VvTable *table, int64_t number,
             int64_t *undo, VarveError *error);

#endif
