/* Which loads a changed file takes the place of, and which files it is loaded with. */
#ifndef VV_COMMAND_SYNC_REPLACEMENT_H
#define VV_COMMAND_SYNC_REPLACEMENT_H

#include "command/sync/memory.h"

typedef struct {
    /* Their numbers, falling. There are several where parts came one by one, since each new part is
     * loaded with those before it. */
    GArray *loads;
    GPtrArray *files; /* VvFile */
} VvReplacement;

void vv_replacement_clear(VvReplacement *replacement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvReplacement, vv_replacement_clear)

/* Moves what it needs out of `files`, the item's VvFile items. `found` has no loads if none of them
 * has changed. VARVE_REFUSED if another part of such a load is gone. */
VvOk vv_replacement_find(const VvMemory *memory, const VvSeriesItem *item, GPtrArray *files,
                         VvReplacement *found, VarveError *error);

#endif
