/* Contract versions: the structure and content under which tables are published and delivered. */
#ifndef VV_MODEL_CONTRACT_H
#define VV_MODEL_CONTRACT_H

#include "model/model.h"

/* An entry of `map` or `derive` (the value is SQL), or of `renamed` (the value is the old name). */
typedef struct {
    char *name, *value;
} VvRule;

/* One table as one version states it. Nothing here is inherited from earlier versions. */
typedef struct {
    char *name;
    GPtrArray *columns;  /* never empty: a version that leaves them out repeats the last ones */
    GPtrArray *delivers; /* empty for the default */
    GPtrArray *renamed, *map, *derive; /* VvRule, in the file's order; an empty value ends a rule */
    char *from, *where;                /* NULL if not stated; empty to end the rule */
    char *place;                       /* its file and line, for messages; or NULL */
} VvContractTable;

typedef struct {
    int64_t version;
    GPtrArray *tables; /* VvContractTable */
} VvContract;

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

/* An empty array that owns its VvContract items. */
GPtrArray *vv_contract_list_new(void);
/* Adds a copy, and returns it. */
VvContract *vv_model_add_contract(VvModel *model, const VvContract *original);
/* A model without tables that holds the applied versions, then the new ones of `wanted`. Only here
 * does a version of the model file get the columns that it leaves out. VARVE_USAGE for an edited
 * version, a new one below the latest, or a rename that does not fit the earlier versions. */
VvModel *vv_contracts_merge(const VvModel *applied, const VvModel *wanted, VarveError *error);

/* One version in the catalogue. Part of the stored format. */
char *vv_contract_encode(const VvContract *contract);
VvOk vv_contract_decode(VvModel *model, const char *text, VarveError *error);

#endif
