/* Runs the writing statements of one transaction, each after the journal's entry that undoes it. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_WRITES_H
#define VV_ENGINE_TRINO_TRANSACTION_WRITES_H

#include "engine/trino/transaction/journal.h"
#include "engine/trino/transaction/statement.h"

typedef struct VvTxWrites VvTxWrites;

VvTxWrites *vv_tx_writes_new(VvTrinoJournal *journal);
void vv_tx_writes_free(VvTxWrites *writes);
VvOk vv_tx_writes_run(VvTxWrites *writes, const VvTxStatement *statement, const char *sql,
                      int64_t *affected, VarveError *error);
VvOk vv_tx_writes_open_gates(VvTxWrites *writes, VarveError *error);

#endif
