/* Contract versions: the structure and content under which tables are published and delivered. */
#ifndef VV_MODEL_CONTRACT_CONTRACT_H
#define VV_MODEL_CONTRACT_CONTRACT_H

#include "model/model.h"
#include "model/node/node.h"

/* NULL if there is none. Version 0 is the latest. */
const VvContract *vv_model_contract(const VvModel *model, int64_t version);
/* As vv_model_contract, but a missing one is VARVE_USAGE. */
const VvContract *vv_model_need_contract(const VvModel *model, int64_t version, VarveError *error);
const VvContractTable *vv_contract_table(const VvContract *contract, const char *name);

/* The content of a published table once every version up to some version has had its say. */
typedef struct {
    const char *from; /* a stored table's name, or a query; never NULL */
    bool from_is_query;
    GPtrArray *map, *derive; /* VvRule, borrowed; a restated rule keeps its place */
    const char *where;       /* or NULL */
} VvContent;

/* A rule restated under another of a column's names replaces the earlier one. */
VvContent *vv_model_content(const VvModel *model, const char *table, int64_t version);
void vv_content_free(VvContent *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvContent, vv_content_free)

/* Every name that any version gives this column of a published table, oldest first. */
GPtrArray *vv_model_column_names(const VvModel *model, const char *table, const char *column);

/* The position of the first rule for any of `names`, or -1. */
int vv_rules_find(const GPtrArray *rules, const GPtrArray *names);

/* A model without tables that holds the applied versions, then the new ones of `wanted`. Only here
 * does a version of the model file get the columns that it leaves out. VARVE_USAGE for an edited
 * version, a new one below the latest, or a rename that does not fit the earlier versions. */
VvModel *vv_contracts_merge(const VvModel *applied, const VvModel *wanted, VarveError *error);

/* One version in the catalogue. Part of the stored format. */
char *vv_contract_encode(const VvContract *contract);
VvOk vv_contract_decode(VvModel *model, const char *text, VarveError *error);

/* `contracts` in varve.yml. Checks each version by itself; vv_contracts_merge checks them
 * against each other. `node` may be NULL. */
VvOk vv_contracts_read(const VvNode *node, VvModel *model, VarveError *error);
/* NULL if there are none. */
VvNode *vv_contracts_write(const VvModel *model);
VvNode *vv_contract_table_write(const VvContractTable *table);
extern const char *const vv_contract_table_members[]; /* of that map; NULL-terminated */

/* What contracts ask of the stored tables and of deliveries. Of `contracts`, only the contract
 * versions are read. */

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
