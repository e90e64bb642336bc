/* Withdraws a load, leaving the history that the other loads would have made. */
#ifndef VV_HISTORY_UNDO_H
#define VV_HISTORY_UNDO_H

#include "engine/engine.h"
#include "model/model.h"

typedef struct {
    int64_t load;        /* the undo's own number */
    VvTime delivered_at; /* of the load that it withdrew */
    VvMode mode;         /* likewise; full for an import */
    bool was_import;
    char *entity; /* likewise, or NULL; the caller frees it */
} VvUndoOutcome;

/* Runs inside a transaction. `number` 0 is the table's latest load that still stands. */
bool vv_undo(VvEngine *engine, const VvTable *table, int64_t number, VvUndoOutcome *outcome,
             VarveError *error);

#endif
