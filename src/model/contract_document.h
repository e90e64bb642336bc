/* Contracts as text: `contracts` in varve.yml, and one version in the catalogue. */
#ifndef VV_MODEL_CONTRACT_DOCUMENT_H
#define VV_MODEL_CONTRACT_DOCUMENT_H

#include "model/contract.h"
#include "model/node.h"

/* Checks each version by itself; vv_contracts_merge checks them against each other. `node` may be
 * NULL. */
VvOk vv_contracts_read(const VvNode *node, VvModel *model, VarveError *error);
/* NULL if there are none. */
VvNode *vv_contracts_write(const VvModel *model);
VvNode *vv_contract_table_write(const VvContractTable *table);

#endif
