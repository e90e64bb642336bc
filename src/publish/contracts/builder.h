/* A published table's query while it is built (contracts_query.c) and tried (contracts_trial.c). */
#ifndef VV_PUBLISH_CONTRACTS_BUILDER_H
#define VV_PUBLISH_CONTRACTS_BUILDER_H

#include "publish/contracts/steps.h"

typedef struct {
    VvSql sql;
    const VvPublished *published;
    VvBuildMode mode;
    GHashTable *tried;
    char *relation;    /* the steps so far */
    GPtrArray *names;  /* its columns */
    GPtrArray *absent; /* those that no load had brought */
    GPtrArray *later;  /* the VvRule that were taken from later versions */
} VvBuilder;

char *vv_builder_render(const VvBuilder *builder, VvScope *scope, VvStatement name);
/* `relation` with the stored tables that it names. */
char *vv_builder_whole(const VvBuilder *builder, const char *relation);

/* The values for contracts/step.sql: a step on top of those so far, and its columns. */
VvScope *vv_step_new(const VvBuilder *builder);
void vv_step_column(VvScope *step, const char *name, const char *input);
void vv_step_rule(VvScope *step, const char *name, const char *rule);

/* Tries a rule on the steps so far, as thoroughly as the mode asks. */
VvOk vv_builder_try_rule(const VvBuilder *builder, const char *rule, bool is_condition);
/* The same for a query in `from`, which is the relation. Gives its columns in every mode. */
VarveRows *vv_builder_try_from(const VvBuilder *builder);
/* Turns the error into one about a setting of the contract. `column` may be NULL. */
bool vv_builder_blame(const VvBuilder *builder, const char *setting, const char *column);

#endif
