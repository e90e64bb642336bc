/* Drops, renames, prunes and rebuilds a table's storage and its rows in the catalogue. All runs
 * inside a transaction that holds the whole warehouse, and leaves the views to the caller.
 * docs/how-to/repair-a-table.md tells what each keeps. */
#ifndef VV_HISTORY_REPAIR_REPAIR_H
#define VV_HISTORY_REPAIR_REPAIR_H

#include "history/log/log.h"
#include "history/store/store.h"

/* names.c. Neither logs anything. */

/* Counts its versions and rejected rows into the entry. */
VvOk vv_drop_count(VvEngine *engine, const VvTable *table, VvLogEntry *entry, VarveError *error);
/* Leaves nothing of the table but the drops in its log, and its objects' definitions. */
VvOk vv_drop(VvEngine *engine, const VvTable *table, VarveError *error);
/* The last load that dropped a table of that name, or 0. */
VvOk vv_drop_find(VvEngine *engine, const char *name, int64_t *load, VarveError *error);
/* `renamed` differs from `table` only in its name, which is free. */
VvOk vv_rename(VvEngine *engine, const VvTable *table, const VvTable *renamed, VarveError *error);

/* prune.c */

/* The versions that ended by `before`, as `history` prints them, in no order. */
VarveRows *vv_prune_stream(VvEngine *engine, const VvTable *table, VvTime before,
                           VarveError *error);
/* Deletes them, and logs `entry`, which gets the counts. The table's horizon moves, and is saved.
 */
VvOk vv_prune(VvEngine *engine, VvTable *table, VvTime before, VvLogEntry *entry,
              VarveError *error);

/* rebuild.c */

typedef struct {
    const VvTable *old; /* as it is stored */
    /* Each column has the type of those in `old` that answer to it; but a derived table's may have
     * another, and then starts empty, or be gone. It gets the new horizon. */
    VvTable *next;
    const VvLog *log;
    VvLogEntry entry; /* `rows` versions became `versions` */
} VvRebuild;

/* Whether rows are told apart otherwise, so that each key needs a new id. */
bool vv_rebuild_changes_key(const VvTable *old, const VvTable *next);
/* Writes the history under `next` beside the old one, and verifies it. VARVE_REFUSED for a key that
 * was not unique, and for merged columns that disagree. */
VvOk vv_rebuild_beside(VvEngine *engine, VvRebuild *rebuild, VarveError *error);
/* Puts it in the old one's place, and records the definition and the entry. */
VvOk vv_rebuild_swap(VvEngine *engine, const VvRebuild *rebuild, VarveError *error);

#endif
