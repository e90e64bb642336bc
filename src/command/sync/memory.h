/* What sync knows of a table's files, from varve_meta.runs and the log: which need reading, and
 * which loads had those that it has read. */
#ifndef VV_COMMAND_SYNC_MEMORY_H
#define VV_COMMAND_SYNC_MEMORY_H

#include "command/deliver/deliver.h"
#include "history/runs/runs.h"

typedef struct {
    const char *table;
    VvDating dating;
    GHashTable *files;     /* from a file's name to its last VvRun, with the stamp last seen */
    GHashTable *contents;  /* "DIGEST NAME" for all that a file held when it was taken */
    GHashTable *own_loads; /* from the number of each that a sync made to one of its files */
    GHashTable *listed;    /* the names that the source has now */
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
/* For a row that a dry run does not write. Its texts must outlive the memory. */
void vv_memory_learn(VvMemory *memory, const VvRun *run);
/* Tells it that a sync made the load from the file, of which a dry run leaves no row either. */
void vv_memory_claim(VvMemory *memory, int64_t load, const char *file);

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

/* Whether it has nothing to give, though it is new to sync or was touched: it is given up, or was
 * loaded for another time. *load is the load that had it, or NULL. */
bool vv_memory_is_stale(const VvMemory *memory, const VvSeriesItem *item, const VvFile *file,
                        const VvLogEntry **load);
/* Whether a stale file of `load` is yet a part of the delivery that the file `news` begins. */
bool vv_memory_belongs_with(const VvMemory *memory, const VvLogEntry *load, const VvFile *news);
/* False if it is just as it was when it was loaded. */
bool vv_memory_is_news(const VvMemory *memory, const VvFile *file);
/* False if the file is just as it was when it was last taken, or if no sync has met it. */
bool vv_memory_saw_change(const VvMemory *memory, const VvFile *file);

typedef enum { VV_LACKS_FILE, VV_HAS_OTHER_VERSION, VV_HAS_FILE } VvHolding;

/* What the load, or one part of it, has of the file. */
VvHolding vv_memory_holding(const VvMemory *memory, const VvLogEntry *load, const VvFile *file);
VvHolding vv_memory_part_holding(const VvMemory *memory, const VvLogEntry *load,
                                 const VvLoggedPart *part, const VvFile *file);
/* Whether it is a delivery that the item's files could have made. */
bool vv_entry_is_of_time(const VvLogEntry *entry, const VvSeriesItem *item);

#endif
