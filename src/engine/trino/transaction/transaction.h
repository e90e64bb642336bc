/* Transactions for Trino, which has none. docs/internals/storage.md has the design, and
 * docs/reference/trino.md its limits.
 *
 * A writer marks versions in place, where readers ignore the marks of a load that is not logged.
 * All else it drafts beside the originals, and publishes after the log's row. state.h lists the
 * parts. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_TRANSACTION_H
#define VV_ENGINE_TRINO_TRANSACTION_TRANSACTION_H

#include "engine/driver.h"
#include "engine/trino/client/client.h"

typedef struct VvConnection VvTrinoTx;

/* With VV_READ, varve's tables are read as they are at this moment. */
VvTrinoTx *vv_trino_tx_open(const VvEngineConfig *config, VarveError *error);
VvTrino *vv_trino_tx_client(const VvTrinoTx *tx);
void vv_trino_tx_close(VvTrinoTx *tx);

/* These mirror the members of VvDriver. A write that cannot be drafted is refused. */
VvOk vv_trino_tx_run(VvTrinoTx *tx, const char *sql, int64_t *affected, VarveError *error);
VarveRows *vv_trino_tx_fetch(VvTrinoTx *tx, const char *sql, VarveError *error);
VarveRows *vv_trino_tx_fetch_untrusted(VvTrinoTx *tx, const char *sql, VarveError *error);
VvOk vv_trino_tx_step(VvTrinoTx *tx, VvTransactionStep step, VarveError *error);
VvOk vv_trino_tx_settle(VvTrinoTx *tx, VarveError *error);
char *vv_trino_tx_work_table(VvTrinoTx *tx, const char *name);

#endif
