/* Takes the model file's new contract versions into the warehouse. */
#ifndef VV_COMMAND_ADOPT_H
#define VV_COMMAND_ADOPT_H

#include "command/session.h"

/* As vv_table_reconcile, with what the applied and the new contract versions ask of the table. */
VvTable *vv_reconcile_under_contracts(const VvModel *contracts, const VvTable *applied,
                                      const VvTable *wanted, GPtrArray *changes, VarveError *error);
/* Records those versions of `contracts` (from vv_contracts_merge) that are not applied yet. */
VvOk vv_save_contracts(VvSession *session, const VvModel *contracts, VarveError *error);

/* Ends a load or import that wrote to `table`, which it takes. Publishes the table if `changed`,
 * applies new contract versions with the additions that they need, and calls vv_after_write. */
VvOk vv_finish_delivery(const Varve *varve, VvSession *session, VvTable *table, bool changed,
                        VarveError *error);

#endif
