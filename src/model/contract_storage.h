/* What contracts ask of the stored tables and of deliveries. Of `contracts`, only the contract
 * versions are read. */
#ifndef VV_MODEL_CONTRACT_STORAGE_H
#define VV_MODEL_CONTRACT_STORAGE_H

#include "model/contract.h"

/* Gives a wanted table the columns that any version delivers, and its renamed columns all their
 * names. `applied` may be NULL. A rename that would merge two columns is VARVE_USAGE. */
VvOk vv_table_extend(VvTable *table, const VvTable *applied, const VvModel *contracts,
                     VarveError *error);

/* The names that a delivery of a stored table has under one version. An unknown version, or a
 * table outside it, is VARVE_USAGE. The caller frees the array. */
GPtrArray *vv_contract_delivers(const VvModel *contracts, int64_t version, const char *stored,
                                VarveError *error);

/* Whether a version publishes or delivers the stored table, or names it in a query. */
bool vv_contracts_need(const VvModel *contracts, const char *stored);
/* A published table whose latest rules read _contract from the stored table; or NULL. */
const char *vv_contracts_reader_of_version(const VvModel *contracts, const char *stored);

#endif
