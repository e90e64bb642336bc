/* One DuckDB instance with its only connection. The rest of the driver builds on it:
 *
 *   warehouse.c   attaches, waits for and removes the file
 *   draft.c       builds a file beside another, and swaps it in
 *   scrub.c       rewrites the file without what was deleted
 *   heap.c        keeps freed memory out of a new file
 *   fetch.c       streams of rows, also for users' SQL
 *   cells.c       takes rows in, for Parquet or vectors
 *   stored.c      reads a value that has left its vector
 *   functions.c   varve's own SQL functions, with hash.c, marks.c, pace.c and visit.c
 *   driver.c      the driver's table */
#ifndef VV_ENGINE_DUCKDB_CONNECTION_H
#define VV_ENGINE_DUCKDB_CONNECTION_H

#include "base/sql/sql.h"
#include "engine/driver.h"
#include "engine/duckdb/duckdb.h"
#include "engine/embedded.h"

typedef struct VvWatcher VvWatcher;

typedef struct VvConnection {
    duckdb_database database;
    duckdb_connection connection;
    VvMonitor *monitor;
    VvWatcher *watcher;
    GArray *marks;
    VvPacer pacer;
    GMutex pace_lock;
    uint64_t statements; /* started so far; each one ends the stream before it */

    char *path;     /* the claimed warehouse file, if any */
    int own_lock;   /* see vv_lock_file */
    bool is_unused; /* the file was made by this connection, which has committed nothing */
} VvDuck;

/* An instance with no warehouse yet. */
VvDuck *vv_duck_connect(const VvEngineConfig *config, const char *spill_path, VarveError *error);
void vv_duck_disconnect(VvDuck *duck);
VvOk vv_duck_run(VvDuck *duck, const char *sql, int64_t *affected, VarveError *error);
/* Runs a template; `scope` may be NULL. */
VvOk vv_duck_run_template(VvDuck *duck, VvStatement statement, const VvScope *scope,
                          VarveError *error);

/* A thread that passes the monitor's interrupt on to DuckDB, which a signal handler cannot do. */
VvWatcher *vv_watcher_start(duckdb_connection connection, VvMonitor *monitor);
/* No statement is interrupted while the watcher is paused. */
void vv_watcher_pause(VvWatcher *watcher, bool is_paused);
/* Returns at once. */
void vv_watcher_stop(VvWatcher *watcher);

VvDuck *vv_duck_open(const VvEngineConfig *config, VarveError *error);
void vv_duck_close(VvDuck *duck);
/* Writes the whole warehouse into the new file `copy`. */
VvOk vv_duck_copy_to(VvDuck *duck, const char *copy, VarveError *error);
VvOk vv_duck_scrub(VvDuck *duck, VarveError *error);
VvOk vv_duck_maintain(VvDuck *duck, VvUpkeep *upkeep);
VarveRows *vv_duck_fetch(VvDuck *duck, const char *sql, VarveError *error);
/* The first row of a template, in memory. */
VarveRows *vv_duck_template_row(VvDuck *duck, VvStatement query, VarveError *error);
VarveRows *vv_duck_fetch_untrusted(VvDuck *duck, const char *sql, VarveError *error);

typedef struct {
    const char *name;
    duckdb_scalar_function_t compute;
    duckdb_type parameters[2], further, result; /* each 0 if there is none */
    void *context;
    bool has_effects;
} VvDuckFunction;

bool vv_duck_define(duckdb_connection connection, const VvDuckFunction *wanted);
VvVector vv_duck_argument(duckdb_data_chunk input, idx_t position);
bool vv_duck_define_hashes(duckdb_connection connection);
bool vv_duck_define_marks(VvDuck *duck);
bool vv_duck_define_pace(VvDuck *duck);

#endif
