#include "engine/engine.h"

#include "base/sql/lexer/lexer.h"
#include "base/sql/sql.h"
#include "engine/driver.h"
#include "engine/embedded.h"

struct VvEngine {
    VvDriver driver;
    VvDialect dialect;
    VvConnection *connection;
    const VvDriver *embedded_driver;
    VvMonitor *monitor;
    VvEngine *embedded; /* beside a server, once it is needed */
    int64_t memory_bytes;
    bool in_transaction;
    bool is_settled; /* so that no interrupt can stop its commit */
    bool may_have_altered;
    bool waits_for_readers;
    GHashTable *work_tables; /* a set of the SQL that names each */
    GHashTable *makers;      /* while they are refilled: from that SQL to its statement's name */
    GData *memos;
};

static VvOk admit_step(const VvEngine *engine, VarveError *error) {
    return vv_may_continue(engine->monitor, error) && vv_step(error);
}

static void forget(VvEngine *engine) {
    g_datalist_clear(&engine->memos);
}

void vv_engine_remember(VvEngine *engine, const char *key, void *value, GDestroyNotify release) {
    if (engine->in_transaction) {
        g_datalist_set_data_full(&engine->memos, key, value, release);
    } else {
        release(value);
    }
}

void *vv_engine_recall(VvEngine *engine, const char *key) {
    return g_datalist_get_data(&engine->memos, key);
}

VvEngine *vv_engine_new(const VvDriver *driver, const VvDriver *embedded_driver,
                        VvConnection *connection, const VvEngineConfig *config) {
    if (connection == NULL) {
        return NULL;
    }
    VvEngine *engine = g_new0(VvEngine, 1);
    engine->driver = *driver;
    engine->dialect = *driver->dialect;
    engine->driver.dialect = &engine->dialect;
    engine->connection = connection;
    engine->embedded_driver = embedded_driver;
    engine->monitor = config->monitor;
    engine->may_have_altered = true;
    engine->waits_for_readers = true;
    engine->memory_bytes = vv_config_memory(config);
    engine->work_tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return engine;
}

const VvDriver *vv_engine_driver(const VvEngine *engine) {
    return &engine->driver;
}

VvConnection *vv_engine_connection(VvEngine *engine) {
    return engine->connection;
}

VvEngine *vv_engine_embedded(VvEngine *engine, VarveError *error) {
    if (engine->dialect.is_embedded) {
        return engine;
    }
    if (engine->embedded == NULL) {
        VvEngineConfig config = {
            .access = VV_READ, .memory_bytes = engine->memory_bytes, .monitor = engine->monitor};
        const VvDriver *driver = engine->embedded_driver;
        engine->embedded = vv_engine_new(driver, NULL, driver->open(&config, error), &config);
    }
    return engine->embedded;
}

void vv_engine_close(VvEngine *engine) {
    if (engine == NULL) {
        return;
    }
    if (engine->driver.work_table == NULL) {
        g_hash_table_remove_all(engine->work_tables); /* they go with the connection */
    }
    vv_engine_rollback(engine);
    engine->driver.close(engine->connection);
    vv_engine_close(engine->embedded);
    g_hash_table_unref(engine->work_tables);
    vv_engine_refill_work_tables(engine, false);
    g_free(engine);
}

const VvDialect *vv_engine_dialect(const VvEngine *engine) {
    return &engine->dialect;
}

VvMonitor *vv_engine_monitor(const VvEngine *engine) {
    return engine->monitor;
}

int64_t vv_engine_memory(const VvEngine *engine) {
    return engine->memory_bytes;
}

VvTypeText vv_engine_type(const VvEngine *engine, VvType type) {
    return vv_dialect_type(&engine->dialect, type);
}

char *vv_engine_name(const VvEngine *engine, const char *name) {
    return engine->driver.name != NULL ? engine->driver.name(name) : g_strdup(name);
}

const char *vv_engine_work_table(VvEngine *engine, const char *name) {
    const VvDriver *driver = &engine->driver;
    char *table = driver->work_table != NULL ? driver->work_table(engine->connection, name)
                                             : g_strdup_printf("\"work_%s\"", name);
    g_hash_table_add(engine->work_tables, table);
    return table;
}

void vv_engine_refill_work_tables(VvEngine *engine, bool on) {
    g_clear_pointer(&engine->makers, g_hash_table_unref);
    if (on && engine->driver.work_table == NULL) { /* else each has a name of its own */
        engine->makers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
}

bool vv_engine_note_maker(VvEngine *engine, const char *table, const char *statement) {
    if (engine->makers == NULL) {
        return false;
    }
    const bool is_same = g_strcmp0(g_hash_table_lookup(engine->makers, table), statement) == 0;
    g_hash_table_insert(engine->makers, g_strdup(table), (void *)statement);
    return is_same;
}

VvOk vv_engine_bring(VvEngine *engine, const char *table, const char *query, int64_t *count,
                     VarveError *error) {
    vv_engine_note_maker(engine, table, NULL);
    VvEngine *embedded = vv_engine_embedded(engine, error);
    return embedded != NULL && admit_step(engine, error) &&
           engine->driver.bring(engine->connection, table, embedded, query, count, error);
}

static VvOk drop_work_tables(VvEngine *engine, VarveError *error) {
    GHashTableIter tables;
    void *table = NULL;
    g_hash_table_iter_init(&tables, engine->work_tables);
    while (g_hash_table_iter_next(&tables, &table, NULL)) {
        const VvStatement drop = SQL(engine, drop_work_table, VV_SQL("table", table));
        g_autofree char *sql = vv_template_render(engine->dialect.name, drop, NULL, error);
        if (sql == NULL || !engine->driver.run(engine->connection, sql, NULL, error)) {
            return false;
        }
        g_hash_table_iter_remove(&tables);
    }
    return true;
}

VvOk vv_engine_begin(VvEngine *engine, VarveError *error) {
    if (!admit_step(engine, error) ||
        !engine->driver.transaction(engine->connection, VV_BEGIN, error)) {
        return false;
    }
    engine->in_transaction = true;
    engine->is_settled = false;
    return true;
}

VvOk vv_engine_lock(VvEngine *engine, const char *table, VarveError *error) {
    forget(engine);
    return engine->driver.lock == NULL || engine->driver.lock(engine->connection, table, error);
}

bool vv_engine_takes_turns(const VvEngine *engine) {
    return engine->driver.take_turn != NULL;
}

VvOk vv_engine_take_turn(VvEngine *engine, VarveError *error) {
    forget(engine);
    return !vv_engine_takes_turns(engine) || engine->driver.take_turn(engine->connection, error);
}

VvOk vv_engine_seize(VvEngine *engine, const char *schema, const char *name, VarveError *error) {
    return engine->driver.seize == NULL ||
           (admit_step(engine, error) && engine->driver.seize(engine->connection, schema, name,
                                                              engine->waits_for_readers, error));
}

bool vv_engine_wait_for_readers(VvEngine *engine, bool waits) {
    const bool waited = engine->waits_for_readers;
    engine->waits_for_readers = waits;
    return waited;
}

bool vv_was_blocked(const VarveError *error) {
    return g_str_equal(error->hint, VV_BLOCKED_HINT);
}

VvOk vv_engine_settle(VvEngine *engine, VarveError *error) {
    if (engine->driver.settle == NULL) {
        return true;
    }
    forget(engine);
    engine->is_settled =
        admit_step(engine, error) && engine->driver.settle(engine->connection, error);
    return engine->is_settled;
}

VvOk vv_engine_commit(VvEngine *engine, VarveError *error) {
    gint64 started = g_get_monotonic_time();
    forget(engine);
    if (!drop_work_tables(engine, error) || !(engine->is_settled || admit_step(engine, error)) ||
        !engine->driver.transaction(engine->connection, VV_COMMIT, error)) {
        vv_engine_rollback(engine);
        return false;
    }
    engine->in_transaction = false;
    engine->may_have_altered = false;
    vv_trace(engine->monitor, started, "the commit", NULL);
    return true;
}

void vv_engine_rollback(VvEngine *engine) {
    if (!engine->in_transaction) {
        return;
    }
    forget(engine);
    /* The caller already has the error that matters, and a failed commit leaves nothing to end. */
    VarveError ignored;
    vv_ignore(engine->driver.transaction(engine->connection, VV_ROLLBACK, &ignored));
    engine->in_transaction = false;
    vv_ignore(drop_work_tables(engine, &ignored));
}

VvOk vv_engine_scrub(VvEngine *engine, VarveError *error) {
    return engine->driver.scrub == NULL || engine->driver.scrub(engine->connection, error);
}

/* Whether the text is one statement, of a kind that changes no lasting definition. */
static bool keeps_definitions(const char *sql) {
    static const char *const STARTS[] = {"INSERT", "UPDATE", "DELETE", "SELECT", "SET", "ANALYZE"};
    bool keeps = false;
    for (size_t i = 0; !keeps && i < G_N_ELEMENTS(STARTS); i++) {
        keeps = vv_sql_take(&sql, STARTS[i], VV_SYNTAX_EXTENDED);
    }
    for (VvToken token = vv_sql_token(sql, VV_SYNTAX_EXTENDED); keeps && token.kind != VV_TOKEN_END;
         token = vv_sql_token(vv_token_end(token), VV_SYNTAX_EXTENDED)) {
        keeps = token.kind != VV_TOKEN_SIGN || *token.start != ';';
    }
    return keeps;
}

bool vv_engine_may_have_altered(const VvEngine *engine) {
    return engine->may_have_altered;
}

VvOk vv_engine_is_as_committed(VvEngine *engine, bool *is, VarveError *error) {
    bool was_alone = engine->dialect.is_embedded;
    if (engine->driver.was_alone != NULL &&
        !engine->driver.was_alone(engine->connection, &was_alone, error)) {
        return false;
    }
    *is = was_alone && !engine->may_have_altered;
    return true;
}

VvOk vv_engine_run_on_work(VvEngine *engine, const char *sql, int64_t *affected,
                           VarveError *error) {
    forget(engine);
    return admit_step(engine, error) &&
           engine->driver.run(engine->connection, sql, affected, error);
}

VvOk vv_engine_run(VvEngine *engine, const char *sql, int64_t *affected, VarveError *error) {
    engine->may_have_altered = engine->may_have_altered || !keeps_definitions(sql);
    return vv_engine_run_on_work(engine, sql, affected, error);
}

VarveRows *vv_engine_fetch(VvEngine *engine, const char *sql, VarveError *error) {
    return admit_step(engine, error) ? engine->driver.fetch(engine->connection, sql, error) : NULL;
}

VarveRows *vv_engine_fetch_untrusted(VvEngine *engine, const char *sql, VarveError *error) {
    return admit_step(engine, error)
               ? engine->driver.fetch_untrusted(engine->connection, sql, error)
               : NULL;
}
