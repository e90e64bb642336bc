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

#endif
