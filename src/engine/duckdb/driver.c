#include "engine/driver.h"

#include "engine/duckdb/connection.h"

static void *open_duck(const VvEngineConfig *config, VarveError *error) {
    return vv_duck_open(config, error);
}

static VvOk run(void *duck, const char *sql, int64_t *affected, VarveError *error) {
    return vv_duck_run(duck, sql, affected, error);
}

static VarveRows *fetch(void *duck, const char *sql, VarveError *error) {
    return vv_duck_fetch(duck, sql, error);
}

static VarveRows *fetch_untrusted(void *duck, const char *sql, VarveError *error) {
    return vv_duck_fetch_untrusted(duck, sql, error);
}

static VvOk transaction(void *connection, VvTransactionStep step, VarveError *error) {
    const VvStatement templates[] = {
        [VV_BEGIN] = SQL(engine, begin),
        [VV_COMMIT] = SQL(engine, commit),
        [VV_ROLLBACK] = SQL(engine, rollback),
    };
    VvDuck *duck = connection;
    /* DuckDB answers the COMMIT of an aborted transaction with a rollback and success. Any other
     * statement fails there. */
    if (step == VV_COMMIT && !vv_duck_run_template(duck, SQL(engine, probe), NULL, error)) {
        return false;
    }
    vv_watcher_pause(duck->watcher, true);
    bool succeeded = vv_duck_run_template(duck, templates[step], NULL, error);
    vv_watcher_pause(duck->watcher, false);
    if (succeeded && step == VV_COMMIT) {
        duck->is_unused = false;
    }
    return succeeded;
}

static VvOk scrub(void *duck, VarveError *error) {
    return vv_duck_scrub(duck, error);
}

static void close_duck(void *duck) {
    vv_duck_close(duck);
}

const VvDriver vv_duckdb_driver = {
    .dialect = &vv_duckdb_dialect,
    .open = open_duck,
    .run = run,
    .fetch = fetch,
    .fetch_untrusted = fetch_untrusted,
    .transaction = transaction,
    .close = close_duck,
    .scrub = scrub,
};
