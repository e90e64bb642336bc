/* A withdrawn load has no say. These take a table's definition to what the other loads would have
 * made of it. They write nothing: the caller stores the result with vv_storage_sync.
 *
 * `log` is the table's, with a load that is about to be undone or replaced already marked so. */
#ifndef VV_HISTORY_UNDO_WITHDRAWN_H
#define VV_HISTORY_UNDO_WITHDRAWN_H

#include "history/log/log.h"
#include "model/model.h"

/* Sets is_withdrawn on the columns that only withdrawn loads brought, unless one of their values
 * may still be in the history. Returns false on failure; *count is how many it marked. */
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
