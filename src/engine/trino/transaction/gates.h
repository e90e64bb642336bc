/* What a transaction knows of each table that it writes, and the gates: views through which users'
 * views read the stored rows, and which show an old snapshot while those are being written. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_GATES_H
#define VV_ENGINE_TRINO_TRANSACTION_GATES_H

#include "engine/trino/transaction/journal.h"

typedef struct {
    char *schema, *name;
    /* Has `object`, `schema`, `name` and `catalog`; `gate` if there is one; `original`, the
     * snapshot before the transaction, once there is an entry; `pinned` and `columns` if pinned. */
    VvScope *scope;
    bool is_new;        /* made in this transaction, so dropping it undoes everything */
    bool in_new_schema; /* which a rollback drops whole, so it needs no entries */
    int64_t snapshot;   /* as last looked up */
    int entry;          /* the journal's entry that restores its rows, or 0 */
    bool will_rebuild;  /* that entry restores its columns too */
    bool was_pinned, is_pinned;
} VvTxTable;

VvTxTable *vv_tx_table_new(const VvTrino *trino, const char *schema, const char *name);
void vv_tx_table_free(void *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTxTable, vv_tx_table_free)
VvOk vv_tx_table_snapshot(VvTrino *trino, VvTxTable *table, VarveError *error);

/* Of a gated table, its gate's place in the order of opening, from 0. Else -1. */
int vv_tx_gate_order(const char *schema, const char *name);
enum { VV_TX_GATE_KINDS = 3 };
/* A VvTxRenamer from a table to its gate. */
char *vv_tx_gate_name(const char *schema, const char *name, void *context);

/* Each does nothing for a table without a gate. */
VvOk vv_tx_gate_pin(VvTrinoJournal *journal, VvTxTable *table, VarveError *error);
/* Gives a pinned gate the columns and types that the table now has. */
VvOk vv_tx_gate_reshape(VvTrinoJournal *journal, VvTxTable *table, VarveError *error);
VvOk vv_tx_gate_open(VvTrinoJournal *journal, VvTxTable *table, VarveError *error);
VvOk vv_tx_gate_drop(VvTrinoJournal *journal, VvTxTable *table, VarveError *error);

#endif
