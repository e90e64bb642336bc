#include "engine/driver.h"

#include "engine/postgres/connection.h"
#include "engine/postgres/names.h"

static void *open_pg(const VvEngineConfig *config, VarveError *error) {
    return vv_pg_open(config, error);
}

static VvOk run(void *pg, const char *sql, int64_t *affected, VarveError *error) {
    return vv_pg_run(pg, sql, affected, error);
}

static VarveRows *fetch(void *pg, const char *sql, VarveError *error) {
    return vv_pg_fetch(pg, sql, error);
}

static VarveRows *fetch_untrusted(void *pg, const char *sql, VarveError *error) {
    return vv_pg_fetch_untrusted(pg, sql, error);
}

static VvOk commit(VvPg *pg, VarveError *error) {
    vv_pg_end_stream(pg);
    /* The server would answer with a rollback and success. */
    if (PQtransactionStatus(pg->server) == PQTRANS_INERROR) {
        return vv_fail(error, VARVE_FAILURE, "cannot commit after a statement has failed");
    }
    if (vv_pg_insist(pg, SQL(engine, commit), error)) {
        return true;
    }
    if (PQstatus(pg->server) == CONNECTION_BAD) {
        vv_error_prefix(error, "it is not known whether the commit took place");
        vv_hint(error, "it is there whole or not at all, and `varve log` shows which; the same "
                       "command is safe to run again, as it skips what is loaded");
    }
    return false;
}

static VvOk transaction(void *connection, VvTransactionStep step, VarveError *error) {
    VvPg *pg = connection;
    pg->has_begun = step == VV_BEGIN;
    pg->has_turn = false;
    if (pg->is_reader) { /* it stays in the one that it began with */
        return vv_pg_insist(
            pg, step == VV_BEGIN ? SQL(engine, begin_nested) : SQL(engine, end_nested), error);
    }
    return step == VV_COMMIT
               ? commit(pg, error)
               : vv_pg_insist(pg, step == VV_BEGIN ? SQL(engine, begin) : SQL(engine, rollback),
                              error);
}

static void close_pg(void *pg) {
    vv_pg_close(pg);
}

static VvOk bring(void *pg, const char *table, VvEngine *embedded, const char *query,
                  int64_t *count, VarveError *error) {
    return vv_pg_bring(pg, table, embedded, query, count, error);
}

static VvOk lock(void *pg, const char *table, VarveError *error) {
    return vv_pg_lock(pg, table, error);
}

static VvOk take_turn(void *pg, VarveError *error) {
    return vv_pg_take_turn(pg, error);
}

const VvDriver vv_postgres_driver = {
    .dialect = &vv_postgres_dialect,
    .open = open_pg,
    .run = run,
    .fetch = fetch,
    .fetch_untrusted = fetch_untrusted,
    .transaction = transaction,
    .close = close_pg,
    .bring = bring,
    .name = vv_pg_short_name,
    .lock = lock,
    .take_turn = take_turn,
};
