#include "engine/driver.h"

#include "engine/trino/bring.h"
#include "engine/trino/stage.h"
#include "engine/trino/transaction.h"

typedef struct {
    VvTrino *client;
    VvTrinoTx *tx;
} Connection;

static void close_connection(void *data) {
    Connection *connection = data;
    vv_trino_tx_close(connection->tx);
    vv_trino_close(connection->client);
    g_free(connection);
}

static void *open_connection(const VvEngineConfig *config, VarveError *error) {
    VvTrino *client = vv_trino_open(config->location, config->monitor, error);
    if (client == NULL) {
        return NULL;
    }
    Connection *connection = g_new0(Connection, 1);
    connection->client = client;
    connection->tx = vv_trino_tx_open(client, config, error);
    if (connection->tx == NULL) {
        close_connection(connection);
        return NULL;
    }
    if (config->access != VV_READ) {
        vv_trino_stage_sweep(client);
    }
    return connection;
}

static VvTrino *client_of(void *connection) {
    return ((Connection *)connection)->client;
}

static VvTrinoTx *tx_of(void *connection) {
    return ((Connection *)connection)->tx;
}

static VvOk run(void *connection, const char *sql, int64_t *affected, VarveError *error) {
    return vv_trino_tx_run(tx_of(connection), sql, affected, error);
}

static VarveRows *fetch(void *connection, const char *sql, VarveError *error) {
    return vv_trino_tx_fetch(tx_of(connection), sql, error);
}

static VarveRows *fetch_untrusted(void *connection, const char *sql, VarveError *error) {
    return vv_trino_tx_fetch_untrusted(tx_of(connection), sql, error);
}

static VvOk transaction(void *connection, VvTransactionStep step, VarveError *error) {
    return vv_trino_tx_step(tx_of(connection), step, error);
}

static VvOk reveal(void *connection, VarveError *error) {
    return vv_trino_tx_reveal(tx_of(connection), error);
}

static VvOk bring(void *connection, const char *table, VvEngine *embedded, const char *query,
                  int64_t *count, VarveError *error) {
    return vv_trino_bring(client_of(connection), table, embedded, query, count, error);
}

static char *work_table(void *connection, const char *name) {
    return vv_trino_tx_work_table(tx_of(connection), name);
}

static char *spell_name(const char *name) {
    return g_utf8_strdown(name, -1);
}

const VvDriver vv_trino_driver = {
    .dialect = &vv_trino_dialect,
    .open = open_connection,
    .run = run,
    .fetch = fetch,
    .fetch_untrusted = fetch_untrusted,
    .transaction = transaction,
    .close = close_connection,
    .bring = bring,
    .work_table = work_table,
    .name = spell_name,
    .reveal = reveal,
};
