/* A session that only reads takes no lock. It reads all of varve's tables as of one instant at
 * which no transaction was under way: now, or just before the unfinished one began. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_READS_H
#define VV_ENGINE_TRINO_TRANSACTION_READS_H

#include "engine/trino/client/client.h"

typedef struct VvTxReads VvTxReads;

VvTxReads *vv_tx_reads_new(VvTrino *trino, VarveError *error);
void vv_tx_reads_free(VvTxReads *reads);
char *vv_tx_reads_rewrite(VvTxReads *reads, const char *sql);

#endif
