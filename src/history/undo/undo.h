/* Withdraws a load, leaving the history that the other loads would have made. */
#ifndef VV_HISTORY_UNDO_UNDO_H
#define VV_HISTORY_UNDO_UNDO_H

#include "history/log/log.h"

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
 * that the storage has now, without what only that load brought. With `is_replaced`, it is for the
 * delivery that follows to check that later fills and windows still hold. */
VvOk vv_undo(VvEngine *engine, const VvTable *applied, const VvTable *table, int64_t number,
             bool is_replaced, int64_t *undo, VarveError *error);

/* Before a prune or a rebuild forgets what was known: keeps what undos will need of that. */
VvOk vv_undo_keep_overruled(VvEngine *engine, const VvTable *table, VarveError *error);

/* A withdrawn load has no say. The two below take a table's definition to what the other loads
 * would have made of it. They write nothing: the caller stores the result with vv_storage_sync.
 * `log` is the table's, with a load that is about to be undone or replaced already marked so. */

/* Sets is_withdrawn on the columns that only withdrawn loads brought, unless one of their values
 * may still be in the history. *count is how many it marked. */
VvOk vv_withdrawn_mark(VvEngine *engine, VvTable *table, const VvLog *log, guint *count,
                       VarveError *error);

typedef struct {
    const VvTable *listed; /* the columns that the model asks for, whatever was loaded */
    const GPtrArray *read; /* the marked columns that views, checks or rules need */
    bool is_for_delivery;  /* which may start the table anew; else it must stay usable */
} VvShedding;

/* Takes the marked columns out, or renews those that are listed. The others keep their mark. Then
 * takes back what the withdrawn loads inferred. */
void vv_withdrawn_shed(VvTable *table, const VvLog *log, const VvShedding *shedding);

#endif
