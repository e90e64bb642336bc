/* A connection to the database that holds the warehouse. Drivers are described in driver.h.
 *
 * One statement runs at a time: finish or free a stream of rows before the next statement. Every
 * statement fails soon after the monitor is interrupted. Closing rolls back an open transaction. */
#ifndef VV_ENGINE_ENGINE_H
#define VV_ENGINE_ENGINE_H

#include "base/monitor.h"
#include "base/rows.h"
#include "engine/dialect.h"

typedef struct VvEngine VvEngine;

typedef enum {
    VV_READ,     /* fails, with a hint, if there is no warehouse */
    VV_WRITE,    /* creates the warehouse, and removes it again if nothing is ever committed */
    VV_REHEARSE, /* as VV_WRITE for a caller that will roll back: never creates a file */
} VvAccess;

typedef struct {
    const char *location; /* a path or URL */
    VvAccess access;
    double wait_seconds;  /* for another process that holds the warehouse */
    int64_t memory_bytes; /* for the whole process; 0 for the default */
    VvMonitor *monitor;   /* outlives the engine */
} VvEngineConfig;

static inline int64_t vv_config_memory(const VvEngineConfig *config) {
    return config->memory_bytes > 0 ? config->memory_bytes : INT64_C(1860000000);
}

/* DuckDB's limit leaves out its own code, vectors in flight and varve's buffers. */
static inline int64_t vv_embedded_share(int64_t memory_bytes) {
    return memory_bytes / 100 * 70;
}

/* Whether the file is an embedded warehouse or its log, by its name or its content. */
bool vv_is_warehouse_file(const char *path);

VvEngine *vv_engine_open(const VvEngineConfig *config, VarveError *error);
void vv_engine_close(VvEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvEngine, vv_engine_close)

const VvDialect *vv_engine_dialect(const VvEngine *engine);
VvMonitor *vv_engine_monitor(const VvEngine *engine);
/* What the whole process may use, in bytes. */
int64_t vv_engine_memory(const VvEngine *engine);
/* The engine's spelling of a type. */
VvTypeText vv_engine_type(const VvEngine *engine, VvType type);
/* `name` as the engine's catalogue spells it, for comparing names as text. Free it with g_free. */
char *vv_engine_name(const VvEngine *engine, const char *name);

VvOk vv_engine_begin(VvEngine *engine, VarveError *error);
/* Right after vv_engine_begin: keeps other writers from `table`, or with NULL from the whole
 * warehouse, until the transaction ends. Waits up to wait_seconds. An engine may lock more. */
VvOk vv_engine_lock(VvEngine *engine, const char *table, VarveError *error);
/* True if loads of other tables may commit while this one runs, until it takes its turn. */
bool vv_engine_takes_turns(const VvEngine *engine);
/* From now to the end of the transaction, no other writer commits. */
VvOk vv_engine_take_turn(VvEngine *engine, VarveError *error);
/* Inside a transaction, before a table or view is altered or dropped: where readers hold what they
 * have read, takes it and the views on it from them until the transaction ends. It waits up to
 * wait_seconds, but keeps no other reader waiting meanwhile. The object may be absent. */
VvOk vv_engine_seize(VvEngine *engine, const char *schema, const char *name, VarveError *error);
/* Whether that waits at all, as it does at first. Returns the earlier choice. */
bool vv_engine_wait_for_readers(VvEngine *engine, bool waits);
/* The hint of each failure for want of an object that another session holds. */
#define VV_BLOCKED_HINT                                                                            \
    "nothing of this step was written; let that transaction end, or wait longer with --wait "      \
    "SECONDS"
bool vv_was_blocked(const VarveError *error);
/* Last before the definitions are recorded. An engine whose catalogue shows nothing uncommitted
 * commits here, and keeps its lock. Each further statement then commits by itself. */
VvOk vv_engine_settle(VvEngine *engine, VarveError *error);
VvOk vv_engine_commit(VvEngine *engine, VarveError *error);
/* Also after an interrupt or a failed statement; does nothing outside a transaction. */
void vv_engine_rollback(VvEngine *engine);
/* After a commit, and last before closing: leaves no byte of what was deleted in an embedded
 * warehouse's files. A server's files are its operator's. */
VvOk vv_engine_scrub(VvEngine *engine, VarveError *error);

/* A dropped work table keeps its locks, or some memory, until the transaction ends. So for hundreds
 * of loads in one, turn this on: a statement then refills the table that it has made since this
 * call. The caller vouches that its columns are the same, and turns it off before the transaction
 * ends. */
void vv_engine_refill_work_tables(VvEngine *engine, bool on);

/* Memos spare a transaction from asking the same twice. One lasts until the engine runs anything
 * but a query, takes a lock or the turn, or the transaction ends. Outside one, it is released at
 * once. `key` is a constant. */
void vv_engine_remember(VvEngine *engine, const char *key, void *value, GDestroyNotify release);
/* NULL if there is none. */
void *vv_engine_recall(VvEngine *engine, const char *key);

/* `affected` (may be NULL) gets the number of rows written, also by CREATE TABLE AS. */
VvOk vv_engine_run(VvEngine *engine, const char *sql, int64_t *affected, VarveError *error);
/* False if it has committed, and has run nothing since that could change a definition. */
bool vv_engine_may_have_altered(const VvEngine *engine);
/* Whether that is so, and it is sure that nobody else has committed since either. Ask once in each
 * transaction, before looking at what the next answer is to vouch for. */
VvOk vv_engine_is_as_committed(VvEngine *engine, bool *is, VarveError *error);
/* The engine must outlive the rows. */
VarveRows *vv_engine_fetch(VvEngine *engine, const char *sql, VarveError *error);
/* As vv_engine_fetch for a user's SQL: anything but one statement that only reads is VARVE_USAGE,
 * and so is SQL that the engine cannot parse or bind. */
VarveRows *vv_engine_fetch_untrusted(VvEngine *engine, const char *sql, VarveError *error);

#endif
