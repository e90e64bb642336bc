/* What an engine's driver provides. engine.c adds what all share: checks for an interrupt, the
 * state of the transaction, and the clean-up of work tables.
 *
 * A driver also supplies sql/dialects/NAME/engine/make_work_table.sql and drop_work_table.sql. */
#ifndef VV_ENGINE_DRIVER_H
#define VV_ENGINE_DRIVER_H

#include "engine/engine.h"

typedef enum { VV_BEGIN, VV_COMMIT, VV_ROLLBACK } VvTransactionStep;

/* The members mirror the functions of engine.h. `connection` is what `open` returned. */
typedef struct {
    const VvDialect *dialect;
    void *(*open)(const VvEngineConfig *config, VarveError *error);
    VvOk (*run)(void *connection, const char *sql, int64_t *affected, VarveError *error);
    VarveRows *(*fetch)(void *connection, const char *sql, VarveError *error);
    VarveRows *(*fetch_untrusted)(void *connection, const char *sql, VarveError *error);
    /* Not interruptible, so that its outcome is always known. */
    VvOk (*transaction)(void *connection, VvTransactionStep step, VarveError *error);
    void (*close)(void *connection);

    /* A server's driver has this. It makes the work table `table`, as work_table gave it, from a
     * query on the embedded DuckDB, with the query's column names and types. */
    VvOk (*bring)(void *connection, const char *table, VvEngine *embedded, const char *query,
                  int64_t *count, VarveError *error);
    /* The SQL that names a work table. If NULL, that is its quoted name. */
    char *(*work_table)(void *connection, const char *name);
    /* Each of these may be NULL, if there is nothing to do. */
    char *(*name)(const char *name);
    VvOk (*lock)(void *connection, const char *table, VarveError *error);
    VvOk (*take_turn)(void *connection, VarveError *error);
    VvOk (*reveal)(void *connection, VarveError *error);
    VvOk (*scrub)(void *connection, VarveError *error);
} VvDriver;

/* Takes a NULL location for an instance without a warehouse. */
extern const VvDriver vv_duckdb_driver;
extern const VvDriver vv_postgres_driver;
extern const VvDriver vv_trino_driver;

/* An engine around a connection that is open already, and that it takes over. */
VvEngine *vv_engine_open_with(const VvDriver *driver, const VvDialect *dialect, void *connection,
                              VvMonitor *monitor);
/* The SQL that names the work table `name`, which is dropped when the transaction ends. */
const char *vv_engine_work_table(VvEngine *engine, const char *name);
VvOk vv_engine_bring(VvEngine *engine, const char *table, const char *query, int64_t *count,
                     VarveError *error);

#endif
