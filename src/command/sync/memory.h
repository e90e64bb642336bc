/* What sync knows of a table's files, from varve_meta.runs and the log: which need reading, and
 * which of those that it has read are news. */
#ifndef VV_COMMAND_SYNC_MEMORY_H
#define VV_COMMAND_SYNC_MEMORY_H

#include "command/deliver/deliver.h"
#include "history/runs/runs.h"

typedef struct {
    const char *table;
    VvDating dating;
    GHashTable *files; /* from a file's name to its last VvRun, with the stamp last seen */
    GStringChunk *texts;
    int64_t last_entry;
    bool is_troubled; /* the table as a whole, at the last sync */
    VvLog *log;
    VvTime lifted_at; /* the log's last lifted erasure, or 0 */
} VvMemory;

/* `table` must outlive it. */
VvMemory *vv_memory_new(const char *table, VvDating dating);
void vv_memory_free(VvMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvMemory, vv_memory_free)
/* Catches up with the warehouse. Under the table's lock, no other sync can get ahead of it. */
VvOk vv_memory_refresh(VvMemory *memory, VvEngine *engine, bool has_runs, VarveError *error);

/* NULL for a file that no sync has met. */
const VvRun *vv_memory_recall(const VvMemory *memory, const VvListedFile *file);
/* The same, but NULL too if its stamp has changed since. */
const VvRun *vv_memory_recall_unchanged(const VvMemory *memory, const VvListedFile *file);

/* By its listing alone. */

/* It was dismissed, or another load has taken its place. */
bool vv_memory_is_given_up(const VvMemory *memory, const VvListedFile *file);
/* `terms` stand for all else that a refusal depends on; with NULL, any refused file needs it. */
bool vv_memory_needs_reading(const VvMemory *memory, const VvListedFile *file, const char *terms);

/* Once it is read. */

/* Whether it has nothing to give, though it was touched: it is given up, or is an older file whose
 * time alone changed. *load is the load that had it, or 0. */
bool vv_memory_is_stale(const VvMemory *memory, const VvFile *file, int64_t *load);
/* False if it is just as it was when it was loaded. */
bool vv_memory_is_news(const VvMemory *memory, const VvFile *file);
/* The standing load of the item's time that had another file of this name, or NULL. */
const VvLogEntry *vv_memory_find_replaced(const VvMemory *memory, const VvSeriesItem *item,
                                          const VvFile *file);
/* Whether a load of the item's time had this very file. */
bool vv_memory_had_file(const VvMemory *memory, const VvSeriesItem *item, const VvFile *file);

#endif
