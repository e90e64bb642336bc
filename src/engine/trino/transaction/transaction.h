/* Transactions for Trino, which has none: a writer's lock, a journal of what undoes each statement,
 * and gates that hide unfinished rows. docs/trino-transactions.md has the design and its limits.
 *
 * Each statement is classified (statement.c), and then goes through reads.c or writes.c. Those use
 * gates.c, journal.c and lock.c, each of which uses only the later ones. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_TRANSACTION_H
#define VV_ENGINE_TRINO_TRANSACTION_TRANSACTION_H

#include "engine/driver.h"
#include "engine/trino/client/client.h"

typedef struct VvConnection VvTrinoTx;

/* With VV_READ, varve's tables are read as they were at this moment. */
VvTrinoTx *vv_trino_tx_open(const VvEngineConfig *config, VarveError *error);
VvTrino *vv_trino_tx_client(const VvTrinoTx *tx);
void vv_trino_tx_close(VvTrinoTx *tx);

/* These mirror the members of VvDriver. A write that cannot be undone is refused. */
VvOk vv_trino_tx_run(VvTrinoTx *tx, const char *sql, int64_t *affected, VarveError *error);
VarveRows *vv_trino_tx_fetch(VvTrinoTx *tx, const char *sql, VarveError *error);
VarveRows *vv_trino_tx_fetch_untrusted(VvTrinoTx *tx, const char *sql, VarveError *error);
VvOk vv_trino_tx_step(VvTrinoTx *tx, VvTransactionStep step, VarveError *error);
VvOk vv_trino_tx_reveal(VvTrinoTx *tx, VarveError *error);
char *vv_trino_tx_work_table(VvTrinoTx *tx, const char *name);

#endif
